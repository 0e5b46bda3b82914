tag: { name: Scores, description: "A score that gets a 200 or 202 is durable. With a `submission_id` it counts once, however often it is sent." }

components:
  schemas:
    SubmissionID: { type: string, maxLength: 128, description: "Fresh for each attempt and the same on a retry. For one game and player it counts once, and gets the same receipt `id`.", example: run-0001 }
    ReasonText: { type: string, description: "Why it is held or rejected, ready to show." }
    Reason:
      type: string
      description: Why it is held or rejected.
      enum: [implausible_score, implausible_time, too_frequent, summary_missing, unusual_score, instant_answers, uniform_answers, admin_rejected, round_over]
    Summary:
      type: object
      description: "An account of the play, for screening at v6."
      properties:
        answers:
          type: array
          maxItems: 1000
          items: { type: object, properties: { seconds: { type: number, minimum: 0, example: 4.2 }, correct: { type: boolean, example: true } } }
    Submission:
      type: object
      required: [score]
      properties:
        user_id: { type: string, maxLength: 128, description: "Required, unless a player token or personal link says who. In the quiz `name` and `department` will do, and the organiser makes a new player by sending an unknown id with a name." }
        score: { $ref: "#/components/schemas/SentScore" }
        part: { $ref: "#/components/schemas/Part" }
        name: { type: string, maxLength: 128, description: "Shown on the board. With a credential it replaces the player's earlier name in this game." }
        department: { $ref: "#/components/schemas/Department" }
        team: { $ref: "#/components/schemas/Team" }
        time_spent: { $ref: "#/components/schemas/TimeSpent" }
        submission_id: { $ref: "#/components/schemas/SubmissionID" }
        metadata: { $ref: "#/components/schemas/Metadata" }
        summary: { $ref: "#/components/schemas/Summary" }
        submitted_at: { type: string, format: date-time, description: "A past moment at which the score counts as received. Needs the server key or the admin token." }
    Receipt:
      type: object
      required: [id, user_id, status, rank, total, percentile, improved]
      properties:
        id: { $ref: "#/components/schemas/ScoreID" }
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
        reason_code: { $ref: "#/components/schemas/Reason" }
        reason: { $ref: "#/components/schemas/ReasonText" }
        appealable: { type: boolean, description: Present while an appeal is possible. }
        past_round: { type: boolean, description: "Present once the score's round has ended. The score is then on none of the present boards, and has no rank." }
    Receipts:
      type: object
      required: [receipts]
      properties: { receipts: { type: array, items: { $ref: "#/components/schemas/Receipt" }, description: In the order of the scores. } }

  parameters:
    Wait: { name: wait, in: query, description: Wait up to 5 s for the rank., schema: { type: boolean, default: false }, example: true }

  responses:
    Ranked: { description: The score is ranked., content: { application/json: { schema: { $ref: "#/components/schemas/Receipt" } } } }
    Accepted:
      description: "The score is durable, but was not waited for or is not confirmed yet."
      content: { application/json: { schema: { $ref: "#/components/schemas/Receipt" } } }
    NotAdmitted:
      description: "`unauthorized`, `token_expired`, `organiser_only`, `roster_only`, `registered_user`"
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    NotTaking: { description: "`not_open`, `closed`, `attempts_used`, `ambiguous_player`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

paths:
  /api/games/{game_id}/scores:
    post:
      operationId: submitScore
      summary: Submit a score
      description: |
        Updates all of the game's current boards in one step. The game's `submit` says which credential
        will do. Without one, a submission to an `open` game cannot use a registered user's id or rename anyone.
      security: [{ serverKey: [] }, { playerToken: [] }, { invitation: [] }, { adminToken: [] }, {}]
      parameters: [{ $ref: "#/components/parameters/Game" }, { $ref: "#/components/parameters/Wait" }]
      requestBody:
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Submission" }, example: { user_id: ann, name: Ann, score: 95, submission_id: run-0001 } }
      responses:
        "200": { $ref: "#/components/responses/Ranked" }
        "202": { $ref: "#/components/responses/Accepted" }
        "401": { $ref: "#/components/responses/NotAdmitted" }
        "403":
          description: "`forbidden`: a player token may not submit here, for someone else, or with `submitted_at`."
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/NotTaking" }

  /api/games/{game_id}/scores/batch:
    post:
      operationId: submitScores
      summary: Submit many scores
      description: All or nothing. The body may be 1 MiB.
      security: [{ serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Game" }, { $ref: "#/components/parameters/Wait" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [scores]
              properties: { scores: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/Submission" } } }
            example: { scores: [{ user_id: bo, score: 80 }, { user_id: cy, score: 72 }] }
      responses:
        "200": { description: Every score is ranked., content: { application/json: { schema: { $ref: "#/components/schemas/Receipts" } } } }
        "202": { description: Every score is durable., content: { application/json: { schema: { $ref: "#/components/schemas/Receipts" } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/NotTaking" }

  /api/scores/{id}:
    get:
      operationId: getReceipt
      summary: Read a receipt
      security: []
      parameters: [{ $ref: "#/components/parameters/Score" }]
      responses:
        "200": { description: The receipt as it stands now., content: { application/json: { schema: { $ref: "#/components/schemas/Receipt" } } } }
        "404": { $ref: "#/components/responses/UnknownScore" }
