package stages

import "ladder/backend"

// V2: five hundred people on their own phones need one shared table. Scores move to the server.
func v2() plan {
	p := plan{
		log:   jsonFiles,   // was: localStorage
		ranks: memoryIndex, // was: a sort in the browser
	}
	p.add(backend.CanScore, sharedQuiz)
	p.add(backend.CanOrganise, organiserTools)
	return p
}
