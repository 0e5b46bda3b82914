package sheets

// Questions, which a choice answers. The message names the parameter, and the plain words are the console's.
var (
	errEncoding = invalid("sheet_encoding",
		"The file is not Unicode, nor GBK with Chinese column names. Name its encoding, such as encoding=windows-1252, encoding=gbk or encoding=euc-kr, or save it as \"CSV UTF-8\".",
		"文件不是 Unicode，也不是带中文列名的 GBK。请指明编码，如 encoding=gbk、encoding=big5 或 encoding=windows-1252，或另存为“CSV UTF-8”。").Plainly(
		"The file does not say how its text is encoded. Choose the encoding in which the names look right, or save it as \"CSV UTF-8\".",
		"文件没有注明文字编码。请选择能正确显示姓名的编码，或另存为“CSV UTF-8”。")
	errBadBytes = invalid("sheet_encoding",
		"Line %d is not valid %s. Name the file's encoding with encoding=LABEL, or save it as \"CSV UTF-8\".",
		"第 %d 行不是有效的 %s。请用 encoding=LABEL 指明编码，或另存为“CSV UTF-8”。").Plainly(
		"Line %[1]d cannot be read as %[2]s. Choose another encoding, or save the file as \"CSV UTF-8\".",
		"第 %[1]d 行无法按 %[2]s 读取。请选择其他编码，或另存为“CSV UTF-8”。")
	errTwoWorksheets = invalid("sheet_two_worksheets",
		"The worksheets %s and %s have different rows to import. Choose one with sheet=NAME.",
		"工作表 %s 和 %s 可导入的行不相同。请用 sheet=NAME 选择一个。").Plainly(
		"The worksheets %[1]s and %[2]s have different rows to import. Choose one.",
		"工作表 %[1]s 和 %[2]s 可导入的行不相同。请选择一个。")
	errNoHeader = invalid("sheet_no_header",
		"No header row was found. Name it with header_row=N and its columns with column=FIELD:HEADER, or put one above the rows, such as: %s.",
		"找不到表头。请用 header_row=N 指明表头所在的行，用 column=FIELD:HEADER 指明各列，或在数据上方加一行表头，例如：%s。").Plainly(
		"No header row was found. Choose it, or put one above the rows, such as: %[1]s.",
		"找不到表头。请选择表头所在的行，或在数据上方加一行表头，例如：%[1]s。")
	errMissingColumn = invalid("sheet_missing_column",
		"There is no %s column. The header on line %d has %s. Choose one with column=%s:HEADER, or add it.",
		"缺少“%s”列。第 %d 行的表头是 %s。请用 column=%s:HEADER 选择一列，或添加该列。").Plainly(
		"No column was recognised as the %[1]s. Choose it, or add it to the file.",
		"没有认出哪一列是%[1]s。请选择一列，或在文件中添加该列。")
	errTwoColumns = invalid("sheet_two_columns",
		"Two columns could be the %s: %s and %s. Choose one with column=%s:HEADER.",
		"有两列都可能是%s：%s 和 %s。请用 column=%s:HEADER 选择一列。").Plainly(
		"Two columns could be the %[1]s: %[2]s and %[3]s. Choose one.",
		"有两列都可能是%[1]s：%[2]s 和 %[3]s。请选择一列。")
	errTimeOfDay = invalid("sheet_time_of_day",
		"Beside %s, the column %s could be the time of day or the time spent. Choose it with column=time_spent:HEADER or ignore it with column=time_spent:, and say with column=started_at:HEADER or column=started_at: whether it counts from a start.",
		"与 %s 列并列时，%s 列分不清是时刻还是用时。请用 column=time_spent:HEADER 选用，或用 column=time_spent: 忽略；并用 column=started_at:HEADER 或 column=started_at: 指明是否从开始时间算起。").Plainly(
		"Beside %[1]s, the column %[2]s could be the time of day or the time spent. Choose what the two columns hold.",
		"与 %[1]s 列并列时，%[2]s 列分不清是时刻还是用时。请选择这两列的内容。")
	errDateOrder = invalid("sheet_date_order",
		"The date %s on line %d could be in more than one order. Say which with dates=dmy or dates=mdy, or put the whole year first, like 2026-03-14.",
		"日期 %s（第 %d 行）分不清年月日的顺序。请用 dates=dmy 或 dates=mdy 指明，或把四位年份写在最前面，如 2026-03-14。").Plainly(
		"The date %[1]s on line %[2]d could start with the day or the month. Choose which.",
		"第 %[2]d 行的日期 %[1]s 分不清是日在前还是月在前。请选择。")
	errWhichZone = invalid("sheet_timezone",
		"The time %s on line %d has only a short name for its zone, and several zones share such names. Say which with timezone=NAME, such as timezone=America/New_York.",
		"时间 %s（第 %d 行）只有时区缩写，而同一缩写可能指多个时区。请用 timezone=NAME 指明，如 timezone=Asia/Shanghai。").Plainly(
		"The time %[1]s on line %[2]d has only a short name for its time zone. Choose the zone.",
		"第 %[2]d 行的时间 %[1]s 只有时区缩写。请选择时区。")
)

// Choices that cannot be followed.
var (
	errUnknownEncoding = invalid("sheet_encoding",
		"encoding=%s is not a WHATWG label such as utf-8, gbk, windows-1252 or euc-kr.",
		"encoding=%s 不是 utf-8、gbk、windows-1252、euc-kr 这样的 WHATWG 编码名称。").Plainly(
		"There is no encoding called %[1]s. Choose another.",
		"没有名为 %[1]s 的编码。请另选一个。")
	errUnknownZone = invalid("sheet_timezone",
		"timezone=%s is not an IANA name such as Asia/Shanghai or UTC.",
		"timezone=%s 不是 Asia/Shanghai、UTC 这样的 IANA 时区名称。").Plainly(
		"There is no time zone called %[1]s. Choose another.",
		"没有名为 %[1]s 的时区。请另选一个。")
	errUnknownOrder = invalid("sheet_date_order",
		"dates=%s is not an order. Use dates=dmy or dates=mdy.",
		"dates=%s 不是日期顺序。请用 dates=dmy 或 dates=mdy。").Plainly(
		"%[1]s is not an order of a date. Choose whether the day or the month is first.",
		"%[1]s 不是日期顺序。请选择日在前还是月在前。")
	errUnknownWorksheet = invalid("sheet_choice",
		"sheet=%s is not one of the worksheets, which are %s.",
		"sheet=%s 不在工作簿中，现有的工作表是 %s。").Plainly(
		"The workbook has no worksheet called %[1]s. Choose another.",
		"工作簿里没有名为 %[1]s 的工作表。请另选一个。")
	errNoWorksheets = invalid("sheet_choice",
		"Only a workbook has worksheets. Leave out sheet=.",
		"只有工作簿才有工作表。请去掉 sheet=。").Plainly(
		"This file is not a workbook, so it has no worksheet to choose.",
		"这个文件不是工作簿，没有工作表可选。")
	errNoSuchRow = invalid("sheet_choice",
		"header_row=%d is not a row with anything in it. Rows count from 1, and JSON has no header.",
		"header_row=%d 不是有内容的行。行号从 1 算起，JSON 没有表头。").Plainly(
		"Row %[1]d has nothing in it. Choose another as the header.",
		"第 %[1]d 行没有内容。请另选一行作表头。")
	errUnknownField = invalid("sheet_choice",
		"column=%s is not FIELD:HEADER, where FIELD is one of %s.",
		"column=%s 不是 FIELD:HEADER 的形式，其中 FIELD 为以下之一：%s。").Plainly(
		"%[1]s is not something that a column of this file can hold.",
		"%[1]s 不是这个文件的列可以选用的内容。")
	errUnknownHeader = invalid("sheet_choice",
		"The header %s in column=FIELD:HEADER is not in the file, which has %s.",
		"column=FIELD:HEADER 中的表头 %s 不在文件里，现有的表头是 %s。").Plainly(
		"The file has no column headed %[1]s. Choose another.",
		"文件里没有表头为 %[1]s 的列。请另选一列。")
	errColumnTwice = invalid("sheet_choice",
		"The column %s is chosen twice. Give it one column=FIELD:HEADER.",
		"%s 列被选了两次。请只给它一个 column=FIELD:HEADER。").Plainly(
		"The column %[1]s is chosen for two things. Choose one.",
		"%[1]s 列被选作两种内容。请只选一种。")
	errChosenTwice = invalid("sheet_choice",
		"Too many columns are chosen as the %s: %s and %s. In column=FIELD:HEADER, name takes two, part any number, and the others one.",
		"选作%s的列太多：%s 和 %s。在 column=FIELD:HEADER 中，name 最多两列，part 不限，其余各一列。").Plainly(
		"Too many columns are chosen as the %[1]s: %[2]s and %[3]s. Leave one out.",
		"选作%[1]s的列太多：%[2]s 和 %[3]s。请去掉一列。")
	errNoParts = invalid("sheet_choice",
		"column=%s needs a cumulative game, since no other has parts.",
		"column=%s 只适用于累计计分的比赛，其他比赛没有分项。").Plainly(
		"Only a game that adds up its scores has parts, so %[1]s cannot be chosen.",
		"只有累计计分的比赛才有分项，因此不能选择 %[1]s。")
	errPartsTwice = invalid("sheet_choice",
		"Use column=part:HEADER for a column of each part's scores, or column=part_name:HEADER for one that names each row's part, but not both.",
		"每个分项各占一列时用 column=part:HEADER，由一列注明各行的分项时用 column=part_name:HEADER，二者不能同时使用。").Plainly(
		"Choose either a column for each part, or one column that names each row's part.",
		"请为每个分项各选一列，或只选一列来注明各行的分项。")
)
