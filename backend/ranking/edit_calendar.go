package ranking

import (
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/calendar/zones"
)

// SeasonsEdit gives a game its seasons.
type SeasonsEdit struct {
	StartsAt string `json:"starts_at"`
	Every    string `json:"every"`
}

func (e *editor) calendar(edit Edit) {
	if edit.Timezone != nil {
		e.timezone(*edit.Timezone)
	}
	if text := edit.DayStartsAt; text != nil && e.DayStartsAt.UnmarshalText([]byte(*text)) != nil {
		e.fail(backend.ErrBadValue.On("day_starts_at", backend.Text{English: "a time of day such as 04:00", Chinese: "一天中的时刻，例如 04:00"}))
	}
	if text := edit.WeekStartsOn; text != nil && e.WeekStartsOn.UnmarshalText([]byte(strings.ToLower(*text))) != nil {
		e.fail(backend.ErrNotOneOf.On("week_starts_on", backend.List(calendar.Weekdays...), *text))
	}
	if edit.Seasons.Present {
		e.Seasons = e.seasons(edit.Seasons.Value)
	}
	e.dimensions(edit)
}

// timezone takes the game's own zone for no change, as it is stored or as it is shown. The two differ
// for a game that was stored with a name that is not IANA's.
func (e *editor) timezone(name string) {
	if name == e.Timezone || name == e.Calendar.Zone().String() {
		return
	}
	if _, err := zones.Load(name); err != nil {
		e.fail(backend.ErrBadValue.On("timezone",
			backend.Text{English: "an IANA time zone such as Asia/Shanghai or UTC", Chinese: " IANA 时区名，例如 Asia/Shanghai 或 UTC"}).
			Plainly("%[1]s must be a name such as Europe/London, Asia/Shanghai or UTC", "%[1]s必须是 Asia/Shanghai 或 UTC 这样的名称"))
	}
	e.Timezone = name
}

func (e *editor) seasons(given *SeasonsEdit) *calendar.Seasons {
	if given == nil {
		return nil
	}
	if given.StartsAt == "" {
		e.fail(backend.ErrRequired.On("season.starts_at"))
	}
	startsAt, err := ParseTime("season.starts_at", given.StartsAt)
	e.fail(err)
	if startsAt.Year() >= calendar.LastYear {
		e.fail(backend.ErrBadValue.On("season.starts_at", backend.Text{English: "before the year 9000", Chinese: " 9000 年之前的时间"}))
	}
	seasons := &calendar.Seasons{StartsAt: startsAt}
	if seasons.Every.UnmarshalText([]byte(given.Every)) != nil {
		e.fail(backend.ErrBadValue.On("season.every", backend.Text{
			English: "a length from 1m to ten years, such as 90m, 12h, 10d, 6w or 3mo",
			Chinese: " 1m 到十年之间的时长，例如 90m、12h、10d、6w 或 3mo",
		}).Plainly("%[1]s must be a whole number, and from one minute to ten years", "%[1]s必须是整数，且在一分钟到十年之间"))
	}
	return seasons
}

// dimensions keeps the list and the seasons in step: giving seasons adds their dimension, and a new list
// without that dimension takes them away.
func (e *editor) dimensions(edit Edit) {
	wanted := e.Dimensions
	if edit.Dimensions != nil {
		wanted = *edit.Dimensions
		for _, dimension := range wanted {
			choose(e, "dimensions", &dimension, &dimension, calendar.Dimensions...)
		}
		switch listed := slices.Contains(wanted, calendar.Season); {
		case listed && e.Seasons == nil:
			e.fail(backend.ErrRequired.On("season"))
		case !listed && !edit.Seasons.Present:
			e.Seasons = nil
		}
	}
	e.Dimensions = slices.DeleteFunc(slices.Clone(calendar.Dimensions), func(dimension calendar.Dimension) bool {
		switch dimension {
		case calendar.AllTime: // receipts and the organiser's tools need this board, so every game has it
			return false
		case calendar.Season:
			return e.Seasons == nil
		default:
			return !slices.Contains(wanted, dimension)
		}
	})
}
