package postgres

// These let a test ask for a read's plan.
var QueryFor = queryFor

const ReadSettings = readSettings
