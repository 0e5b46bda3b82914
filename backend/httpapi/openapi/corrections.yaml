tag: { name: Corrections, description: "Voiding and hiding can be undone, and are safe to repeat." }

schemas:
  Attempt: &Attempt
    allOf:
      - { type: object, required: [id], properties: { id: *scoreID } }
      - *Person
      - type: object
        required: [score, submitted_at, status, hidden, source]
        properties:
          score: *score
          time_spent: *timeSpent
          submitted_at: *time
          status: { type: string, enum: [confirmed, voided, pending, suspicious, rejected, appealed], description: The last four are of scores that screening has not let through. }
          hidden: { type: boolean, description: Whether its player is., example: false }
          source: { type: string, enum: [player, organiser, import] }
          metadata: *metadata

responses:
  Attempt: &theAttempt { description: The attempt as it is now., content: { application/json: { schema: *Attempt } } }
  PastRound: &pastRound { description: "`past_round`", content: *error }
  NotCorrectable: &notCorrectable { description: "`past_round`; `not_confirmed`, for a score that needs a verdict instead", content: *error }

paths:
  /api/admin/games/{game_id}/scores:
    get:
      operationId: listAttempts
      summary: List attempts
      description: This round's attempts, newest first; or one player's, oldest first.
      security: *admin
      parameters:
        - *contest
        - { name: user_id, in: query, schema: *userID }
        - { name: q, in: query, description: Part of a name., schema: { type: string } }
        - { name: limit, in: query, description: "100, or 1000 with `user_id`, unless given.", schema: { type: integer, minimum: 1, maximum: 1000 } }
      responses:
        "200":
          description: The attempts.
          content: { application/json: { schema: { type: object, required: [scores], properties: { scores: { type: array, items: *Attempt } } } } }
        "404": *unknownGame
    post:
      operationId: enterScore
      summary: Enter a score as the organiser
      description: Passes the opening times, the closing, the cap on attempts and the roster.
      security: *admin
      parameters: [*contest]
      requestBody:
        required: true
        content: { application/json: { schema: *Submission, example: { name: Bo, department: 市场部, score: 80, time_spent: 62 } } }
      responses: { "200": *ranked, "202": *accepted, "404": *unknownGame }

  /api/admin/scores/{id}:
    delete:
      operationId: voidScore
      summary: Void an attempt
      description: The player's entry is worked out again without it, in past periods too.
      security: *admin
      parameters: [*id]
      responses: { "200": *theAttempt, "404": *unknownScore, "409": *notCorrectable }

  /api/admin/scores/{id}/restore:
    post:
      operationId: restoreScore
      summary: Restore a voided attempt
      security: *admin
      parameters: [*id]
      responses: { "200": *theAttempt, "404": *unknownScore, "409": *notCorrectable }

  /api/admin/games/{game_id}/players/{user_id}:
    put:
      operationId: setHidden
      summary: Hide or show a player
      description: A hidden player is off every public view and figure. Their scores are kept.
      security: *admin
      parameters: [*contest, *user]
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [hidden], properties: { hidden: { type: boolean } } }, example: { hidden: true } } }
      responses:
        "200":
          description: The player's new state.
          content:
            application/json:
              schema: { type: object, required: [user_id, hidden], properties: { user_id: *userID, hidden: { type: boolean, example: true } } }
        "404": { description: "`unknown_game`, `unknown_player`", content: *error }

  /api/admin/games/{game_id}/hidden:
    get:
      operationId: listHidden
      summary: List hidden players
      security: *admin
      parameters: [*contest]
      responses:
        "200":
          description: Those hidden in this round.
          content: { application/json: { schema: { type: object, required: [players], properties: { players: { type: array, items: *Person } } } } }
        "404": *unknownGame

  /api/admin/games/{game_id}/changes:
    get:
      operationId: listChanges
      summary: Read the log of changes
      security: *admin
      parameters:
        - *contest
        - { name: before, in: query, description: "The `seq` that the last page ended with.", schema: { type: integer, minimum: 0 } }
        - *limit
      responses:
        "200":
          description: What was done to the game, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [changes]
                properties:
                  changes:
                    type: array
                    items:
                      type: object
                      required: [seq, at, kind]
                      properties:
                        seq: { type: integer, description: Its place in the game's log., example: 17 }
                        at: *time
                        kind:
                          type: string
                          enum: [create, settings, freeze, unfreeze, close, reopen, podium, reset, void, restore, entry, hide, unhide, erase, import, roster]
                          example: void
                        user_id: *userID
                        name: *name
                        department: *department
                        score: *score
                        time_spent: *timeSpent
                        count: { type: integer, description: The rows of an import or a roster. }
                        fields: { type: array, items: { type: string }, description: The settings that changed. }
                        game: *Game
        "404": *unknownGame
