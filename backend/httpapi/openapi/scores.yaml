tag: { name: Scores, description: "A score that gets a 200 or 202 is durable. With a `submission_id` it counts once, however often it is sent." }

values:
  - &submissionID { type: string, maxLength: 128, description: "Fresh for each attempt and the same on a retry. For one game and player it counts once, and gets the same receipt `id`.", example: run-0001 }
  - &reason { type: string, description: "Why it is held or rejected, ready to show." }

schemas:
  Reason: &Reason
    type: string
    description: Why it is held or rejected.
    enum: [implausible_score, implausible_time, too_frequent, summary_missing, unusual_score, instant_answers, uniform_answers, admin_rejected, round_over]
  Summary: &Summary
    type: object
    description: "An account of the play, for screening at v6."
    properties:
      answers:
        type: array
        maxItems: 1000
        items: { type: object, properties: { seconds: { type: number, minimum: 0, example: 4.2 }, correct: { type: boolean, example: true } } }
  Submission: &Submission
    type: object
    required: [score]
    properties:
      user_id: { type: string, maxLength: 128, description: "Required, unless a player token or personal link says who. The quiz takes `name` and `department` instead." }
      score: *score
      name: { type: string, maxLength: 128, description: "Shown on the board. With a credential it replaces the player's earlier name in this game." }
      department: *department
      time_spent: *timeSpent
      submission_id: *submissionID
      metadata: *metadata
      summary: *Summary
      submitted_at: { type: string, format: date-time, description: "A past moment at which the score counts as received. Needs the server key or the admin token." }
  Receipt: &Receipt
    type: object
    required: [id, user_id, status, rank, total, percentile, improved]
    properties:
      id: *scoreID
      user_id: { type: string, description: Empty once the player has been erased., example: ann }
      status:
        type: string
        enum: [accepted, confirmed, voided, pending, suspicious, rejected, appealed]
        description: "`accepted` is durable but not yet ranked. The last four come from screening, at v6."
        example: confirmed
      rank: { type: integer, nullable: true, description: "The player's, on the all-time board. This and the next three are null until the score is confirmed, under a freeze, and for a hidden player.", example: 1 }
      total: { type: integer, nullable: true, example: 12 }
      percentile: { type: number, nullable: true, example: 91.66 }
      improved: { type: boolean, nullable: true, description: Whether this score is the last to have bettered the player's entry., example: true }
      reason_code: *Reason
      reason: *reason
      appealable: { type: boolean, description: Present while an appeal is possible. }

parameters:
  Wait: &wait { name: wait, in: query, description: Wait up to 5 s for the rank., schema: { type: boolean, default: false }, example: true }

contents:
  - &receipt { application/json: { schema: *Receipt } }
  - &receipts
    application/json:
      schema: { type: object, required: [receipts], properties: { receipts: { type: array, items: *Receipt, description: In the order of the scores. } } }

responses:
  Ranked: &ranked { description: The score is ranked., content: *receipt }
  Accepted: &accepted { description: "The score is durable, but was not waited for or is not confirmed yet.", content: *receipt }
  NotAdmitted: &notAdmitted { description: "`unauthorized`, `token_expired`, `organiser_only`, `roster_only`, `registered_user`", content: *error }
  NotTaking: &notTaking { description: "`not_open`, `closed`, `attempts_used`", content: *error }

paths:
  /api/games/{game_id}/scores:
    post:
      operationId: submitScore
      summary: Submit a score
      description: |
        Updates all of the game's current boards in one step. The game's `submit` says which credential
        will do. Without one, a submission to an `open` game cannot use a registered user's id or rename anyone.
      security: *byPolicy
      parameters: [*game, *wait]
      requestBody:
        required: true
        content: { application/json: { schema: *Submission, example: { user_id: ann, name: Ann, score: 95, submission_id: run-0001 } } }
      responses:
        "200": *ranked
        "202": *accepted
        "401": *notAdmitted
        "403": { description: "`forbidden`: a player token may not submit here, for someone else, or with `submitted_at`.", content: *error }
        "404": *unknownGame
        "409": *notTaking

  /api/games/{game_id}/scores/batch:
    post:
      operationId: submitScores
      summary: Submit many scores
      description: All or nothing. The body may be 1 MiB.
      security: *server
      parameters: [*game, *wait]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [scores], properties: { scores: { type: array, minItems: 1, maxItems: 1000, items: *Submission } } }
            example: { scores: [{ user_id: bo, score: 80 }, { user_id: cy, score: 72 }] }
      responses:
        "200": { description: Every score is ranked., content: *receipts }
        "202": { description: Every score is durable., content: *receipts }
        "404": *unknownGame
        "409": *notTaking

  /api/scores/{id}:
    get:
      operationId: getReceipt
      summary: Read a receipt
      security: *anyone
      parameters: [*id]
      responses:
        "200": { description: The receipt as it stands now., content: *receipt }
        "404": *unknownScore
