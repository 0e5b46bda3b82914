tag:
  name: Screening
  description: "A submitted score is `pending` until three stages of checks confirm, hold or reject it. Imports and the organiser's entries are not screened."

values:
  - &rate { type: number, example: 0.25 }
  - &milliseconds { type: number, example: 1.2 }

schemas:
  Case: &Case
    allOf:
      - { type: object, required: [id, game_id], properties: { id: *scoreID, game_id: *gameID } }
      - *Person
      - type: object
        required: [score, submitted_at, status, updated_at]
        properties:
          score: *score
          time_spent: *timeSpent
          submitted_at: *time
          status: { type: string, enum: [pending, confirmed, suspicious, rejected, appealed, voided], example: rejected }
          reason_code: *Reason
          reason: *reason
          stage: { type: integer, minimum: 1, maximum: 3, description: The stage of checks that stopped it., example: 1 }
          evidence: { type: object, additionalProperties: { type: number }, description: The figures behind that., example: { max_per_minute: 3, within_seconds: 12 } }
          summary: *Summary
          history: { type: array, maxItems: 20, items: { type: number }, description: "The player's confirmed scores before it, oldest first.", example: [61, 58, 66] }
          appeal: { type: object, required: [message, at], description: What the player said., properties: { message: { type: string }, at: *time } }
          note: { type: string, description: The admin's. }
          updated_at: *time

parameters:
  AnyGame: &anyGame { name: game, in: query, description: Every game unless given., schema: *gameID }

responses:
  Case: &theCase { description: The score with what is known of it., content: { application/json: { schema: *Case } } }
  SetAside: &setAside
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
                  offset: *count
                  value: { type: string, example: "{" }
                  problem: { type: string, example: unexpected end of JSON input }
                  at: *time
                  times: { type: integer, description: How often it has come., example: 1 }

paths:
  /api/scores/{id}/appeal:
    post:
      operationId: appealScore
      summary: Appeal a rejection
      description: Once for a score. It takes the credential that submitting for that player would.
      security: *byPolicy
      parameters: [*id]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [message], properties: { message: { type: string, minLength: 1, maxLength: 1000 } } }
            example: { message: My connection dropped and the game sent it again. }
      responses:
        "200": { description: "The receipt, now `appealed`.", content: *receipt }
        "401": *notAdmitted
        "403": { description: "`forbidden`: the score is another player's.", content: *error }
        "404": *unknownScore
        "409": { description: "`not_appealable`, `already_appealed`, `past_round`", content: *error }

  /api/admin/anticheat/suspicious:
    get:
      operationId: listCases
      summary: List scores for review
      security: *admin
      parameters:
        - *anyGame
        - { name: status, in: query, description: "The queue, `suspicious` and `appealed`, unless given.", schema: { type: string, enum: [suspicious, appealed, rejected] } }
        - *top
        - *offset
      responses:
        "200":
          description: "From the current rounds, newest first."
          content:
            application/json:
              schema: { type: object, required: [scores, total], properties: { scores: &cases { type: array, items: *Case }, total: *count } }
        "404": *unknownGame

  /api/admin/anticheat/scores/{id}:
    get:
      operationId: getCase
      summary: Read a screened score
      security: *admin
      parameters: [*id]
      responses: { "200": *theCase, "404": *unknownScore }

  /api/admin/anticheat/scores/{id}/verdict:
    put:
      operationId: giveVerdict
      summary: Confirm or reject a score
      description: Answers once the boards show the verdict. It can be repeated or reversed.
      security: *admin
      parameters: [*id]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [verdict]
              properties: { verdict: { type: string, enum: [confirm, reject] }, note: { type: string, maxLength: 1000, description: For admins only. } }
            example: { verdict: confirm, note: Watched the replay. }
      responses: { "200": *theCase, "404": *unknownScore, "409": *pastRound }

  /api/admin/anticheat/notices:
    get:
      operationId: awaitNotices
      summary: Wait for stopped scores
      security: *admin
      parameters:
        - { name: after, in: query, description: "The last `version`. The reply then waits up to 20 s for a change.", schema: { type: string } }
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
                  waiting: &waiting { type: integer, description: The length of the review queue., example: 6 }
                  scores: *cases

  /api/admin/anticheat/stats:
    get:
      operationId: getScreeningStats
      summary: Read the screening figures
      security: *admin
      parameters: [*anyGame]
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
                  pending: *count
                  passed: *count
                  held: *count
                  rejected: *count
                  appeals: *count
                  overturned: { type: integer, description: Held or rejected scores that the admin confirmed., example: 3 }
                  waiting: *waiting
                  set_aside: { type: integer, example: 0 }
                  pass_rate: *rate
                  hold_rate: *rate
                  reject_rate: *rate
                  appeal_rate: *rate
                  stages:
                    type: array
                    items:
                      type: object
                      properties:
                        stage: *rank
                        name: { type: string, enum: [basic, history, behaviour] }
                        checked: *count
                        passed: *count
                        held: *count
                        rejected: *count
                        pass_rate: *rate
                        latency_ms: *milliseconds
                  lookup_ms: *milliseconds
                  verdict_latency_ms: *milliseconds
                  consumer_lag: { type: integer, nullable: true, description: Null while the brokers cannot be reached., example: 0 }
                  queue_problem: { type: string, description: Why they cannot. }
        "404": *unknownGame

  /api/admin/anticheat/set-aside:
    get: { operationId: listSetAside, summary: List messages that could not be processed, security: *admin, responses: { "200": *setAside } }
    delete: { operationId: clearSetAside, summary: Clear those messages, security: *admin, responses: { "200": *setAside } }
