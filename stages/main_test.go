package stages_test

import (
	"testing"

	"ladder/backend/backendtest"
	"ladder/backend/backendtest/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

const quizAdmin = stagetest.QuizAdmin

type settings = stagetest.Settings
