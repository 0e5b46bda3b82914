//go:build !soak

package organiser_test

const randomGames = 60
