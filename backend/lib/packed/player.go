package packed

import (
	"ladder/backend"
	"ladder/backend/calendar"
)

// AppendPerson appends all but a person's id, which is often the key that the rest is kept under.
func AppendPerson(to []byte, person backend.Person) []byte {
	for _, text := range [...]string{person.Name, person.Department, person.Region, person.Team} {
		to = AppendText(to, text)
	}
	return to
}

// Person reads what AppendPerson wrote.
func (r *Reader) Person(userID string) backend.Person {
	return backend.Person{UserID: userID, Name: r.Text(), Groups: backend.Groups{Department: r.Text(), Region: r.Text(), Team: r.Text()}}
}

// AppendPlayer appends all but a player's id.
func AppendPlayer(to []byte, player *backend.Player) []byte {
	to = AppendPerson(to, player.Person)
	to = AppendFlags(to, &player.Hidden, &player.Introduced)
	to = AppendNumber(to, len(player.Entries))
	for i := range player.Entries {
		to = appendEntry(to, &player.Entries[i])
	}
	to = AppendNumber(to, len(player.Parts))
	for key, part := range player.Parts {
		to = appendPart(AppendText(to, key), part)
	}
	return to
}

// Player reads what AppendPlayer wrote.
func (r *Reader) Player(userID string) *backend.Player {
	player := &backend.Player{Person: r.Person(userID)}
	r.Flags(&player.Hidden, &player.Introduced)
	if count := r.Number(); count > 0 {
		player.Entries = make([]backend.Entry, count)
		for i := range player.Entries {
			player.Entries[i] = r.entry()
		}
	}
	if count := r.Number(); count > 0 {
		player.Parts = make(map[string]backend.Part, count)
		for range count {
			key := r.Text()
			player.Parts[key] = r.part()
		}
	}
	return player
}

// appendEntry leaves out what most entries have in common, or have twice.
func appendEntry(to []byte, entry *backend.Entry) []byte {
	isAllTime := entry.Period == calendar.Forever
	to = AppendFlags(to, &entry.Moved, &isAllTime)
	if !isAllTime {
		to = AppendText(to, entry.Period)
	}
	numbers := [...]int64{
		entry.Score, entry.TimeSpent, int64(entry.ReachedAt), entry.Seq, entry.Seq - entry.ImprovedBy, entry.Score - entry.Change,
	}
	for _, number := range numbers {
		to = AppendNumber(to, number)
	}
	return AppendText(to, entry.Metadata)
}

func (r *Reader) entry() backend.Entry {
	entry := backend.Entry{Period: calendar.Forever}
	var isAllTime bool
	r.Flags(&entry.Moved, &isAllTime)
	if !isAllTime {
		entry.Period = calendar.Period(r.Text())
	}
	entry.Score, entry.TimeSpent, entry.ReachedAt, entry.Seq = r.Number(), r.Number(), backend.Millis(r.Number()), r.Number()
	entry.ImprovedBy = entry.Seq - r.Number()
	entry.Change = entry.Score - r.Number()
	entry.Metadata = r.Text()
	return entry
}

func appendPart(to []byte, part backend.Part) []byte {
	to = AppendNumber(to, len(part))
	for _, score := range part {
		to = AppendText(to, score.Period)
		for _, number := range [...]int64{score.Score, score.TimeSpent, int64(score.SubmittedAt), score.ReceivedAt} {
			to = AppendNumber(to, number)
		}
	}
	return to
}

func (r *Reader) part() (part backend.Part) {
	for range r.Number() {
		part = append(part, backend.PartScore{
			Period: calendar.Period(r.Text()), Score: r.Number(), TimeSpent: r.Number(),
			SubmittedAt: backend.Millis(r.Number()), ReceivedAt: r.Number(),
		})
	}
	return part
}
