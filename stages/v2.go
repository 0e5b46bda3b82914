package stages

// V2: five hundred people on their own phones need one shared table. Scores move to the server.
func v2() plan {
	return plan{
		log:       jsonFiles,   // was: localStorage
		ranks:     memoryIndex, // was: a sort in the browser
		core:      sharedQuiz,
		organiser: organiserTools,
		results:   finalResults,
	}
}
