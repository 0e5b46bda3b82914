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
	errNoHeader = invalid("sheet_no_header",
		"No header row was found. Put one above the rows, such as: %s.",
		"找不到表头。请在数据上方加一行表头，例如：%s。")
	errMissingColumn = invalid("sheet_missing_column",
		"There is no %s column. The header on line %d has %s; add the column or rename one.",
		"缺少“%s”列。第 %d 行的表头是 %s，请添加该列或修改列名。")
	errTwoColumns = invalid("sheet_two_columns",
		"Two columns could be the %s: %s and %s. Rename or delete one.",
		"有两列都可能是%s：%s 和 %s。请重命名或删除其中一列。")
	errTimeOfDay = invalid("sheet_time_of_day",
		"Beside %s, the column %s could be the time of day or the time spent. Head it \"Time spent\", or join the two as \"Submitted at\".",
		"与 %s 列并列时，%s 列分不清是时刻还是用时。请改名为“用时”，或把两列合并为“提交时间”。")
	errTwoWorksheets = invalid("sheet_two_worksheets",
		"The worksheets %s and %s both have rows to import. Save each as a file of its own.",
		"工作表 %s 和 %s 都有可导入的行。请把它们分别存为单独的文件。")
	errOldWorkbook = invalid("sheet_old_workbook",
		"This is an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV.",
		"这是旧版 .xls 工作簿，或设有密码。请另存为不带密码的 .xlsx 或 CSV。")
	errDamaged = invalid("sheet_damaged",
		"The file is damaged or is not an .xlsx workbook. Save it again as .xlsx or CSV.",
		"文件已损坏，或不是 .xlsx 工作簿。请重新另存为 .xlsx 或 CSV。")
	errEncoding = invalid("sheet_encoding",
		"The file's text encoding is not UTF-8, GBK or UTF-16, or is too hard to tell. Save it as .xlsx or as \"CSV UTF-8\".",
		"文件的文字编码不是 UTF-8、GBK 或 UTF-16，或者难以确定。请另存为 .xlsx 或“CSV UTF-8”。")
	errQuote = invalid("sheet_quote",
		"A quote (\") on line %d is not closed at the end of its cell. Close it or remove it.",
		"第 %d 行的引号（\"）没有在单元格末尾闭合。请补上或删除引号。")
	errJSON = invalid("sheet_json",
		"The JSON is damaged near line %d, or is not one UTF-8 array of objects. Export it again.",
		"JSON 在第 %d 行附近损坏，或不是一个 UTF-8 编码的对象数组。请重新导出。")
	errTooManyColumns = invalid("roster_too_large",
		"A roster keeps at most %d other columns, and this one has more. Delete those that your messages do not need.",
		"名单最多保留 %d 个其他列，这份名单超过了。请删除群发消息用不到的列。")
	errCellTooLong = invalid("roster_too_large",
		"The cell %s has more than %d characters. Shorten it, or delete its column.",
		"单元格 %s 超过 %d 个字符。请缩短，或删除该列。")
	errTooMuchText = invalid("roster_too_large",
		"The roster's other columns hold more than %d MB. Delete those that your messages do not need.",
		"名单的其他列超过 %d MB。请删除群发消息用不到的列。")
	errUnpacksTooLarge = backend.Define(backend.TooLarge, "sheet_too_large",
		"The workbook unpacks to more than %d MB. Save it as CSV, or split it.",
		"工作簿解压后超过 %d MB。请另存为 CSV，或拆分文件。")
	errTooManyRows = backend.Define(backend.TooLarge, "sheet_too_many_rows",
		"A worksheet holds at most %d rows. Export as CSV instead.",
		"一个工作表最多容纳 %d 行。请改为导出 CSV。")
	errFormat = invalid("sheet_format",
		"A table is exported as csv or xlsx, not as %s.",
		"表格只能导出为 csv 或 xlsx，不能导出为 %s。")
)

// Faults of one row.
var (
	errCellCount = invalid("row_cell_count",
		"The row has %d cells, but the header has %d. Give it one cell a column, and put quotes around a cell that holds the separator.",
		"这一行有 %d 个单元格，而表头有 %d 个。请让每列对应一个单元格；含分隔符的内容请加引号。")
	errSwallowedRows = invalid("row_swallowed",
		"A quote (\") in this row runs on over the rows below it. Close it or remove it.",
		"这一行的引号（\"）把下面几行也包了进去。请补上或删除引号。")
	errTotalsRow = invalid("row_totals",
		"%s looks like a totals row, not a person. Delete the row; if it is a player, give it a date under \"Submitted at\".",
		"%s 看起来是汇总行，而不是选手。请删除这一行；如果确是选手，请填写提交时间。")
	errSecondHeader = invalid("row_second_header",
		"This is a second header with other columns. Import each table as a file of its own.",
		"这是另一个列不相同的表头。请把每张表分别存为单独的文件导入。")
	errNotSum = invalid("row_not_sum",
		"The %s %s is not the sum of the row's parts, which is %s. Head each part's column with its name in the game, or delete the column of totals.",
		"%s %s 不等于这一行各分项之和 %s。请用比赛中的分项名称作各列的表头，或删除总分列。")
	errAboveHeader = invalid("row_above_header",
		"This looks like a result, but is above the header on line %d. Move it below the header or delete it.",
		"这一行像是成绩，却在第 %d 行的表头上方。请移到表头下方或删除。")
)

// Faults of one cell. The arguments are the field and the cell.
var (
	errNotNumber = invalid("cell_not_number",
		"The %s %s is not a number. Write it like 90 or 87.5.",
		"%s %s 不是数字。请写成 90 或 87.5 这样的形式。")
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
	errAmbiguousDate = invalid("cell_ambiguous_date",
		"The %s %s could start with the day or the month. Put the year first, like 2026-03-14.",
		"%s %s 分不清是日在前还是月在前。请把年份写在最前面，如 2026-03-14。")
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

// quoted shows a cell in a message, cut short so that one huge cell cannot flood the reply.
func quoted(cell string) string {
	const limit = 60
	cell = strings.TrimSpace(cell)
	if characters := []rune(cell); len(characters) > limit {
		cell = string(characters[:limit]) + "…"
	}
	return strconv.Quote(cell)
}
