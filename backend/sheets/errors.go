package sheets

import (
	"strconv"
	"strings"

	"ladder/backend"
)

// Faults of a whole file.
var (
	errTooLong = invalid("sheet_too_long",
		"The file has more than %d rows. Split it, and import each part.",
		"文件超过 %d 行。请拆分后分别导入。")
	errNoRows = invalid("sheet_empty",
		"The file has no rows to import.",
		"文件里没有可导入的行。")
	errOldWorkbook = invalid("sheet_old_workbook",
		"This is an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV.",
		"这是旧版 .xls 工作簿，或设有密码。请另存为不带密码的 .xlsx 或 CSV。")
	errDamaged = invalid("sheet_damaged",
		"The file is damaged or is not an .xlsx workbook. Save it again as .xlsx or CSV.",
		"文件已损坏，或不是 .xlsx 工作簿。请重新另存为 .xlsx 或 CSV。")
	errQuote = invalid("sheet_quote",
		"A quote (\") on line %d is not closed at the end of its cell. Close it or remove it.",
		"第 %d 行的引号（\"）没有在单元格末尾闭合。请补上或删除引号。")
	errJSON = invalid("sheet_json",
		"The JSON is damaged or nested too deeply near line %d, or is not one array of objects. Export it again.",
		"JSON 在第 %d 行附近损坏或嵌套过深，或不是一个对象数组。请重新导出。")
	errTooManyColumns = invalid("roster_too_large",
		"A roster keeps at most %d other columns, and this one has more. Delete those that your messages do not need.",
		"名单最多保留 %d 个其他列，这份名单超过了。请删除群发消息用不到的列。")
	errCellTooLong = invalid("roster_too_large",
		"The cell %s has more than 1000 characters. Shorten it, or delete its column.",
		"单元格 %s 超过 1000 个字符。请缩短，或删除该列。")
	errRosterTooLarge = invalid("roster_too_large",
		"The roster's other columns hold more than %d MB. Delete those that your messages do not need.",
		"名单的其他列超过 %d MB。请删除群发消息用不到的列。")
	errTooManyRows = backend.Define(backend.TooLarge, "sheet_too_many_rows",
		"A worksheet holds at most %d rows. Export as CSV instead.",
		"一个工作表最多容纳 %d 行。请改为导出 CSV。")
	errFormat = invalid("sheet_format",
		"A table is exported as csv or xlsx, not as %s.",
		"表格只能导出为 csv 或 xlsx，不能导出为 %s。")
)

// Files that pass a limit.
var (
	errUnpacksTooLarge = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook unpacks to more than %d MB. Save it as CSV, or split it.",
		"工作簿解压后超过 %d MB。请另存为 CSV，或拆分文件。")
	errTooMuchText = backend.Define(backend.TooLarge, "sheet_too_large",
		"The file's cells hold more than %d MB of text. Delete the columns that are not needed, or split the file.",
		"文件的单元格共有超过 %d MB 的文字。请删除用不到的列，或拆分文件。")
	errRowTooLarge = backend.Define(backend.TooLarge, "sheet_too_large",
		"The row on line %d is larger than %d MB. Shorten it, or close a quote (\") that it leaves open.",
		"第 %d 行超过 %d MB。请缩短，或补上未闭合的引号（\"）。")
	errCellTooLarge = backend.Define(backend.TooLarge, "sheet_too_large",
		"A cell is larger than %d KB. Shorten it, or delete its column.",
		"有单元格超过 %d KB。请缩短，或删除该列。")
	errTooWide = backend.Define(backend.TooLarge, "sheet_too_large",
		"The row on line %d has more than %d columns. Delete those that are not needed.",
		"第 %d 行超过 %d 列。请删除用不到的列。")
	errTooDeep = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook's contents are nested more than %d deep. Save it again as .xlsx or CSV.",
		"工作簿的内容嵌套超过 %d 层。请重新另存为 .xlsx 或 CSV。")
	errTooManyStrings = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook has more than %d different texts, or more than %d MB of them. Save it as CSV, or split it.",
		"工作簿中不同的文字超过 %d 条，或超过 %d MB。请另存为 CSV，或拆分文件。")
	errTooManyWorksheets = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook has more than %d worksheets. Save the one with the results as a file of its own.",
		"工作簿的工作表超过 %d 个。请把有成绩的那个存为单独的文件。")
	errTooManyMerges = backend.Define(backend.TooLarge, "sheet_too_large",
		"A worksheet has more than %d merged cells. Split it.",
		"工作表的合并单元格超过 %d 个。请拆分。")
	errTooManyFiles = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook holds more than %d pictures and other files. Save it as CSV.",
		"工作簿内的图片等文件超过 %d 个。请另存为 CSV。")
	errIndexTooLarge = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook's list of styles or worksheets is larger than %d MB. Save it as CSV.",
		"工作簿的样式或工作表清单超过 %d MB。请另存为 CSV。")
)

// Faults of one row. Every argument is text.
var (
	errCellCount = invalid("row_cell_count",
		"The row has %s cells, but the header has %s. Give it one cell a column, and put quotes around a cell that holds the separator.",
		"这一行有 %s 个单元格，而表头有 %s 个。请让每列对应一个单元格；含分隔符的内容请加引号。")
	errSwallowedRows = invalid("row_swallowed",
		"A quote (\") in this row runs on over the rows below it. Close it or remove it.",
		"这一行的引号（\"）把下面几行也包了进去。请补上或删除引号。")
	errEndsEarly = invalid("row_ends_early",
		"The end %s is not after the start %s. Correct it, or leave the column of starts out.",
		"结束时间 %s 不晚于开始时间 %s。请更正，或忽略开始时间一列。")
	errSecondHeader = invalid("row_second_header",
		"This is a second header with other columns. Import each table as a file of its own.",
		"这是另一个列不相同的表头。请把每张表分别存为单独的文件导入。")
	errNotSum = invalid("row_not_sum",
		"The %s %s is not the sum of the row's parts, which is %s. Head each part's column with its name in the game, or delete the column of totals.",
		"%s %s 不等于这一行各分项之和 %s。请用比赛中的分项名称作各列的表头，或删除总分列。")
	errAboveHeader = invalid("row_above_header",
		"This looks like a result, but is above the header on line %s. Move it below the header or delete it.",
		"这一行像是成绩，却在第 %s 行的表头上方。请移到表头下方或删除。")
)

// Faults of one cell. The arguments are the field and the cell.
var (
	errNotNumber = invalid("cell_not_number",
		"The %s %s is not a number. Write it like 90 or 87.5, or delete the row if it has no result.",
		"%s %s 不是数字。请写成 90 或 87.5 这样的形式；没有成绩的行请删除。")
	errAmbiguousNumber = invalid("cell_ambiguous_number",
		"The %s %s could have decimals or a thousands separator. Write it like 1234 or 1.2340.",
		"%s %s 分不清是小数还是千位分隔。请写成 1234 或 1.2340 这样的形式。")
	errShortened = invalid("cell_shortened",
		"The %s %s has lost digits in a spreadsheet. Format the column as text and enter it in full.",
		"%s %s 已被表格软件截去了部分数字。请把该列设为文本格式，再完整填写。")
	errNotDuration = invalid("cell_not_duration",
		"The %s %s is not a length of time. Write it like 75s, 1:15 or 0:01:15.",
		"%s %s 不是时长。请写成 75秒、1:15 或 0:01:15 这样的形式。")
	errNotDate = invalid("cell_not_date",
		"The %s %s is not a date and time. Write it like 2026-03-14 09:30:00.",
		"%s %s 不是日期时间。请写成 2026-03-14 09:30:00 这样的形式。")
	errNotDay = invalid("cell_not_date",
		"The %s %s is not a date. Write it like 2026-03-14.",
		"%s %s 不是日期。请写成 2026-03-14 这样的形式。")
	errFailedFormula = invalid("cell_not_text",
		"The %s %s is a spreadsheet's error. Correct the formula, or type the value.",
		"%s %s 是表格软件的错误值。请更正公式，或直接填写内容。")
	errTooLongToRead = invalid("cell_too_long",
		"The %s %s has more than 1000 characters. Shorten it.",
		"%s %s 超过 1000 个字符。请缩短。")
	errClockChange = invalid("cell_clock_change",
		"The %s %s was skipped or repeated when the clocks changed. Add its offset, like 2026-11-01 01:30:00-04:00.",
		"%s %s 因夏令时切换而不存在或出现了两次。请加上时区偏移，如 2026-11-01 01:30:00-04:00。")
	errNotText = invalid("cell_not_text",
		"The %s %s is not text. Format the cell as text and type it again.",
		"%s %s 不是文本。请把单元格设为文本格式，再重新填写。")
	errNotChoice = invalid("cell_not_choice",
		"The %s %s is not one of: %s.",
		"%s %s 不是以下值之一：%s。")
)

func invalid(code, english, chinese string) *backend.Error {
	return backend.Define(backend.Invalid, code, english, chinese)
}

// asking names the parameter by which the caller can answer an error.
func asking(parameter string, err *backend.Error) *backend.Error {
	asked := *err
	asked.Field = parameter
	return &asked
}

func withReading(err *backend.Error, reading Reading) *backend.Error {
	explained := *err
	explained.Reading = reading
	return &explained
}

// quoted shows a cell in a message, cut short so that one huge cell cannot flood the reply.
func quoted(cell string) string { return strconv.Quote(shortened(strings.TrimSpace(cell), 60)) }

// quotedList shows the first of some names.
func quotedList(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), 20)] {
		shown = append(shown, quoted(name))
	}
	return strings.Join(shown, ", ")
}
