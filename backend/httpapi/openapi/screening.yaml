tag:
  name: Screening
  description: "A submitted score is `pending` until three stages of checks confirm, hold or reject it. Imports and the organiser's entries are not screened."

components:
  schemas:
    Rate: { type: number, example: 0.25 }
    Milliseconds: { type: number, example: 1.2 }
    Case:
      allOf:
        - type: object
          required: [id, game_id]
          properties: { id: { $ref: "#/components/schemas/ScoreID" }, game_id: { $ref: "#/components/schemas/GameID" } }
        - { $ref: "#/components/schemas/Person" }
        - type: object
          required: [score, submitted_at, status, updated_at]
          properties:
            score: { $ref: "#/components/schemas/Score" }
            time_spent: { $ref: "#/components/schemas/TimeSpent" }
            submitted_at: { $ref: "#/components/schemas/Time" }
            status: { type: string, enum: [pending, confirmed, suspicious, rejected, appealed, voided], example: rejected }
            reason_code: { $ref: "#/components/schemas/Reason" }
            reason: { $ref: "#/components/schemas/ReasonText" }
            stage: { type: integer, minimum: 1, maximum: 3, description: The stage of checks that stopped it., example: 1 }
            evidence: { type: object, additionalProperties: { type: number }, description: The figures behind that., example: { max_per_minute: 3, within_seconds: 12 } }
            summary: { $ref: "#/components/schemas/Summary" }
            history: { type: array, maxItems: 20, items: { type: number }, description: "The player's confirmed scores before it, oldest first.", example: [61, 58, 66] }
            appeal:
              type: object
              required: [message, at]
              description: What the player said.
              properties: { message: { type: string }, at: { $ref: "#/components/schemas/Time" } }
            note: { type: string, description: The admin's. }
            updated_at: { $ref: "#/components/schemas/Time" }

  parameters:
    AnyGame: { name: game, in: query, description: Every game unless given., schema: { $ref: "#/components/schemas/GameID" } }

  responses:
    Case: { description: The score with what is known of it., content: { application/json: { schema: { $ref: "#/components/schemas/Case" } } } }
    SetAside:
      description: The newest 100 that are left.
      content:
        application/json:
          schema:
            type: object
            required: [messages]
            properties:
              messages:
                type: array
                items:
                  type: object
                  required: [partition, offset, value, problem, at, times]
                  properties:
                    partition: { type: integer, example: 0 }
                    offset: { $ref: "#/components/schemas/Count" }
                    value: { type: string, example: "{" }
                    problem: { type: string, example: unexpected end of JSON input }
                    at: { $ref: "#/components/schemas/Time" }
                    times: { type: integer, description: How often it has come., example: 1 }

paths:
  /api/scores/{id}/appeal:
    post:
      operationId: appealScore
      summary: Appeal a rejection
      description: Once for a score. It takes the credential that submitting for that player would.
      security: [{ serverKey: [] }, { playerToken: [] }, { invitation: [] }, { adminToken: [] }, {}]
      parameters: [{ $ref: "#/components/parameters/Score" }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [message], properties: { message: { type: string, minLength: 1, maxLength: 1000 } } }
            example: { message: My connection dropped and the game sent it again. }
      responses:
        "200": { description: "The receipt, now `appealed`.", content: { application/json: { schema: { $ref: "#/components/schemas/Receipt" } } } }
        "401": { $ref: "#/components/responses/NotAdmitted" }
        "403": { description: "`forbidden`: the score is another player's.", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "404": { $ref: "#/components/responses/UnknownScore" }
        "409":
          description: "`not_appealable`, `already_appealed`, `past_round`"
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

  /api/admin/anticheat/suspicious:
    get:
      operationId: listCases
      summary: List scores for review
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/AnyGame" }
        - { name: status, in: query, description: "The queue, `suspicious` and `appealed`, unless given.", schema: { type: string, enum: [suspicious, appealed, rejected] } }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses:
        "200":
          description: "From the current rounds, newest first."
          content:
            application/json:
              schema:
                type: object
                required: [scores, total]
                properties:
                  scores: { type: array, items: { $ref: "#/components/schemas/Case" } }
                  total: { $ref: "#/components/schemas/Count" }
                  pending: { type: integer, description: "With `game`, how many of its scores have yet to be screened." }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/anticheat/scores/{id}:
    get:
      operationId: getCase
      summary: Read a screened score
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Score" }]
      responses: { "200": { $ref: "#/components/responses/Case" }, "404": { $ref: "#/components/responses/UnknownScore" } }

  /api/admin/anticheat/scores/{id}/verdict:
    put:
      operationId: giveVerdict
      summary: Confirm or reject a score
      description: Answers once the boards show the verdict. It can be repeated or reversed.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Score" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [verdict]
              properties: { verdict: { type: string, enum: [confirm, reject] }, note: { type: string, maxLength: 1000, description: For admins only. } }
            example: { verdict: confirm, note: Watched the replay. }
      responses:
        "200": { $ref: "#/components/responses/Case" }
        "404": { $ref: "#/components/responses/UnknownScore" }
        "409": { $ref: "#/components/responses/PastRound" }

  /api/admin/anticheat/notices:
    get:
      operationId: awaitNotices
      summary: Wait for stopped scores
      security: [{ adminToken: [] }]
      parameters:
        - { name: after, in: query, description: "The last `version`. The reply then waits up to 5 s for a change.", schema: { type: string } }
      responses:
        "200":
          description: "The 20 newest scores that are held, rejected or appealed."
          content:
            application/json:
              schema:
                type: object
                required: [version, waiting, scores]
                properties:
                  version: { type: string, description: Opaque., example: "41" }
                  waiting: { type: integer, description: The length of the review queue., example: 6 }
                  scores: { type: array, items: { $ref: "#/components/schemas/Case" } }

  /api/admin/anticheat/stats:
    get:
      operationId: getScreeningStats
      summary: Read the screening figures
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/AnyGame" }]
      responses:
        "200":
          description: "The counts cover every instance and round. `stages` and the latencies are this instance's, since it started."
          content:
            application/json:
              schema:
                type: object
                required: [screened, pending, passed, held, rejected, appeals, overturned, waiting, stages, consumer_lag]
                properties:
                  screened: { type: integer, description: "`passed + held + rejected`, by each score's first outcome.", example: 36 }
                  pending: { $ref: "#/components/schemas/Count" }
                  passed: { $ref: "#/components/schemas/Count" }
                  held: { $ref: "#/components/schemas/Count" }
                  rejected: { $ref: "#/components/schemas/Count" }
                  appeals: { $ref: "#/components/schemas/Count" }
                  overturned: { type: integer, description: Held or rejected scores that the admin confirmed., example: 3 }
                  waiting: { type: integer, description: The length of the review queue., example: 6 }
                  set_aside: { type: integer, example: 0 }
                  pass_rate: { $ref: "#/components/schemas/Rate" }
                  hold_rate: { $ref: "#/components/schemas/Rate" }
                  reject_rate: { $ref: "#/components/schemas/Rate" }
                  appeal_rate: { $ref: "#/components/schemas/Rate" }
                  stages:
                    type: array
                    items:
                      type: object
                      properties:
                        stage: { $ref: "#/components/schemas/Rank" }
                        name: { type: string, enum: [basic, history, behaviour] }
                        checked: { $ref: "#/components/schemas/Count" }
                        passed: { $ref: "#/components/schemas/Count" }
                        held: { $ref: "#/components/schemas/Count" }
                        rejected: { $ref: "#/components/schemas/Count" }
                        pass_rate: { $ref: "#/components/schemas/Rate" }
                        latency_ms: { $ref: "#/components/schemas/Milliseconds" }
                  lookup_ms: { $ref: "#/components/schemas/Milliseconds" }
                  verdict_latency_ms: { $ref: "#/components/schemas/Milliseconds" }
                  consumer_lag: { type: integer, nullable: true, description: Null while the brokers cannot be reached., example: 0 }
                  queue_problem: { type: string, description: Why they cannot. }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/anticheat/set-aside:
    get:
      operationId: listSetAside
      summary: List messages that could not be processed
      security: [{ adminToken: [] }]
      responses: { "200": { $ref: "#/components/responses/SetAside" } }
    delete:
      operationId: clearSetAside
      summary: Clear those messages
      security: [{ adminToken: [] }]
      responses: { "200": { $ref: "#/components/responses/SetAside" } }
