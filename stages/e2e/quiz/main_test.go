package quiz_test

import (
	"testing"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

const quizAdmin = stagetest.QuizAdmin

type settings = stagetest.Settings
