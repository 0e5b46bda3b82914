package static

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOfflinePageNeedsNoOtherFile(t *testing.T) {
	page, err := OfflinePage()
	if err != nil {
		t.Fatal(err)
	}
	for what, pattern := range map[string]string{
		"a reference to another file": `\b(src|href)="[^#d]|url\(|(?m)^@import`,
		"a module statement":          `(?m)^(import|export)\b`,
		"the view library":            `preact`,
	} {
		if found := regexp.MustCompile(pattern).Find(page); found != nil {
			t.Errorf("the page holds %s: %s", what, found)
		}
	}
	if ends := strings.Count(string(page), "</script"); ends != 1 {
		t.Errorf("the one script is closed %d times", ends)
	}
}

func TestInlinePageKeepsStylesAndCodeReadable(t *testing.T) {
	page, err := inlinePage(fstest.MapFS{
		"app/index.html": {Data: []byte(`<link rel="stylesheet" href="../look.css" />` + "\r\n" +
			`<script type="module" src="main.js"></script>`)},
		"look.css":    {Data: []byte("p::after { content: \"$1\"; }\r\n")},
		"app/main.js": {Data: []byte("import { greeting as title } from '../words.js'\nalert(title)\n")},
		"words.js":    {Data: []byte("export const greeting = \"你好\";\r\n")},
	}, "app/index.html")
	want := `<style>
p::after { content: "$1"; }
</style>
<script type="module">
// static:words.js
var greeting = "你好";

// static:app/main.js
alert(greeting);
</script>`
	if err != nil || string(page) != want {
		t.Errorf("got error %v and page:\n%s\nwant:\n%s", err, page, want)
	}
}

func TestInlinePageNamesAMissingFile(t *testing.T) {
	_, err := inlinePage(fstest.MapFS{
		"index.html": {Data: []byte(`<script type="module" src="gone.js"></script>`)},
	}, "index.html")
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "gone.js") {
		t.Errorf("got %v, want an error that names gone.js", err)
	}
}
