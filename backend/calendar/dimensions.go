package calendar

import (
	"fmt"
	"time"
)

// Dimension is the length of a board's period.
type Dimension string

// The dimensions.
const (
	Daily   Dimension = "daily"
	Weekly  Dimension = "weekly"
	Monthly Dimension = "monthly"
	Season  Dimension = "season"
	AllTime Dimension = "alltime"
)

// Dimensions lists every dimension, in the order in which they are shown.
var Dimensions = []Dimension{Daily, Weekly, Monthly, Season, AllTime}

// cycle describes a dimension whose periods are whole days. Its dates are midnight UTC.
type cycle struct {
	months, days int           // the length of a period
	lifetime     time.Duration // how long after its start a period's board stays in the ranks

	firstDay func(date time.Time, weekStart Weekday) time.Time
	label    func(first time.Time) string
	parse    func(label string) time.Time // returns some date in the labelled period
}

const day = 24 * time.Hour

var cycles = map[Dimension]cycle{
	Daily: {
		days: 1, lifetime: 2 * day,
		firstDay: func(date time.Time, _ Weekday) time.Time { return date },
		label:    formatter(time.DateOnly), parse: parser(time.DateOnly),
	},
	Weekly: {
		days: 7, lifetime: 15 * day,
		firstDay: func(date time.Time, weekStart Weekday) time.Time { return weekStart.lastBy(date) },
		label:    formatWeek, parse: parseWeek,
	},
	Monthly: {
		months: 1, lifetime: 65 * day,
		firstDay: func(date time.Time, _ Weekday) time.Time { return date.AddDate(0, 0, 1-date.Day()) },
		label:    formatter("2006-01"), parse: parser("2006-01"),
	},
}

func formatter(layout string) func(time.Time) string {
	return func(date time.Time) string { return date.Format(layout) }
}

func parser(layout string) func(string) time.Time {
	return func(label string) time.Time {
		date, _ := time.Parse(layout, label) // Calendar.Find notices a label that is not the formatter's own
		return date
	}
}

// formatWeek gives a week the number of the ISO week with which it shares most days.
func formatWeek(first time.Time) string {
	year, week := first.AddDate(0, 0, 3).ISOWeek()
	return fmt.Sprintf("%04d-W%02d", year, week)
}

// parseWeek returns the ISO week's Thursday, which is in the week of that number whatever day that starts on.
func parseWeek(label string) time.Time {
	var year, week int
	_, _ = fmt.Sscanf(label, "%d-W%d", &year, &week)
	inWeek := time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC) // 4 January is in week 1
	const monday = Weekday(0)
	return monday.lastBy(inWeek).AddDate(0, 0, 3)
}
