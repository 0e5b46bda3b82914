package sheets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/htmlindex"
)

func encoded(label, text string) string {
	return must(must(htmlindex.Get(label)).NewEncoder().String(text))
}

func TestUnicodeAndGBKWithAChineseHeaderNeedNoChoice(t *testing.T) {
	for _, name := range []string{"Ann", "René", "Müller", "O’Neil", "鑫", "王喆", "政治", "欧阳婷婷", "a~{b", "Sam 🎉", "𠮷田"} {
		for _, others := range []int{0, 500} {
			rows := strings.Repeat("the other one and the rest,1\n", others) + name + ",2\n"
			files := map[string]string{"GB18030": encoded("gb18030", "姓名,分数\n"+rows)}
			for _, header := range []string{"name,score\n", "姓名,分数\n"} {
				files[header] = header + rows
				for _, label := range []string{"utf-8", "utf-16le", "utf-16be"} {
					files[header+label] = encoded(label, byteOrderMark+header+rows)
				}
			}
			for label, file := range files {
				rows, err := readAll([]byte(file), quizIn(shanghai))
				if err != nil || len(rows) != others+1 || rows[others].Name != name {
					t.Errorf("%s in %q after %d rows: %v", name, label, others, err)
				}
			}
		}
	}
}

// Each of these is also valid GBK.
func TestAnyOtherEncodingIsAskedFor(t *testing.T) {
	for name, label := range map[string]string{
		"Müller": "windows-1252", "García": "latin1", "O’Neil": "windows-1252", "Wałęsa": "windows-1250", "Иван": "windows-1251",
		"김민준": "euc-kr", "佐藤さくら": "shift_jis", "陳晨": "big5", "王喆": "gbk", "Ann": "utf-16le",
	} {
		for _, header := range []string{"name,marks\n", "name,marks,note (" + name + ")," + name + " top score\n"} {
			file := encoded(label, header+name+",1\n")
			assert.Equal(t, "sheet_encoding encoding", readAs(t, file, quizIn(shanghai), Choices{}), name)
			assert.Equal(t, name+"//1", readAs(t, file, quizIn(shanghai), Choices{Encoding: label}))
		}
	}
	assert.Equal(t, "sheet_encoding encoding", readAs(t, encoded("big5", "姓名,分數\n陳晨,1"), quizIn(shanghai), Choices{}))
}

func TestBytesThatTheEncodingDoesNotAllowAreRefused(t *testing.T) {
	filler := strings.Repeat("Ann,1\n", 500)
	for label, file := range map[string]string{
		"utf-8":       "name,score\n" + filler + "Ren\xE9,1",
		"euc-kr":      "name,score\n" + filler + "\xC8,1",
		"":            encoded("gbk", "姓名,分数\n") + filler + "\xFF,1",
		"iso-2022-kr": "name,score\nAnn,1",
		"UTF8":        `[{"name":"Ren` + "\xE9" + `","score":1}]`,
	} {
		assert.Equal(t, "sheet_encoding encoding", readAs(t, file, quizIn(shanghai), Choices{Encoding: label}), label)
	}
}

func TestAByteOrderMarkOverrulesTheChoice(t *testing.T) {
	assert.Equal(t, "Zoë//1", readAs(t, byteOrderMark+"name,score\nZoë,1", quizIn(shanghai), Choices{Encoding: "windows-1252"}))
}
