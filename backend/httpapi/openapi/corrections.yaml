tag: { name: Corrections, description: "Voiding and hiding can be undone, and are safe to repeat." }

components:
  schemas:
    Attempt:
      allOf:
        - { type: object, required: [id], properties: { id: { $ref: "#/components/schemas/ScoreID" } } }
        - { $ref: "#/components/schemas/Person" }
        - type: object
          required: [score, submitted_at, status, hidden, source]
          properties:
            score: { $ref: "#/components/schemas/Score" }
            time_spent: { $ref: "#/components/schemas/TimeSpent" }
            submitted_at: { $ref: "#/components/schemas/Time" }
            status: { type: string, enum: [confirmed, voided, pending, suspicious, rejected, appealed], description: The last four are of scores that screening has not let through. }
            verdict: { type: string, enum: [rejected, appealed], description: "On a score that is `voided` because the admin rejected it after it had counted. Restoring it overrules that." }
            hidden: { type: boolean, description: Whether its player is., example: false }
            source: { type: string, enum: [player, organiser, import] }
            current_name: { type: string, description: "In a search by `q` or `user_id`, if the player now has another name." }
            metadata: { $ref: "#/components/schemas/Metadata" }

  responses:
    Attempt: { description: The attempt as it is now., content: { application/json: { schema: { $ref: "#/components/schemas/Attempt" } } } }
    PastRound: { description: "`past_round`, `changed`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    NotCorrectable:
      description: "`past_round`; `changed`; `not_confirmed`, for a score that needs a verdict instead"
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

paths:
  /api/admin/games/{game_id}/scores:
    get:
      operationId: listAttempts
      summary: List attempts
      description: This round's attempts, newest first; or one player's, oldest first.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: user_id, in: query, schema: { $ref: "#/components/schemas/UserID" } }
        - { name: q, in: query, description: "Part of a user id, or of any name that the player has had in this round. If over 1000 players match, only the name in each attempt is searched.", schema: { type: string } }
        - { name: limit, in: query, description: "100, or 1000 with `user_id`, unless given.", schema: { type: integer, minimum: 1, maximum: 1000 } }
        - { name: before, in: query, description: "The `next` of the last reply, to get older attempts.", schema: { type: integer, minimum: 0 } }
      responses:
        "200":
          description: The attempts.
          content:
            application/json:
              schema:
                type: object
                required: [scores]
                properties:
                  scores: { type: array, items: { $ref: "#/components/schemas/Attempt" } }
                  next: { type: integer, description: Set if there are older attempts. }
        "404": { $ref: "#/components/responses/UnknownGame" }
    post:
      operationId: enterScore
      summary: Enter a score as the organiser
      description: Passes the opening times, the closing, the cap on attempts and the roster.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Submission" }, example: { name: Bo, department: 市场部, score: 80, time_spent: 62 } }
      responses:
        "200": { $ref: "#/components/responses/Ranked" }
        "202": { $ref: "#/components/responses/Accepted" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/scores/{id}:
    delete:
      operationId: voidScore
      summary: Void an attempt
      description: The player's entry is worked out again without it, in past periods too.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Score" }, { $ref: "#/components/parameters/Seen" }]
      responses:
        "200": { $ref: "#/components/responses/Attempt" }
        "404": { $ref: "#/components/responses/UnknownScore" }
        "409": { $ref: "#/components/responses/NotCorrectable" }

  /api/admin/scores/{id}/restore:
    post:
      operationId: restoreScore
      summary: Restore a voided attempt
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Score" }, { $ref: "#/components/parameters/Seen" }]
      responses:
        "200": { $ref: "#/components/responses/Attempt" }
        "404": { $ref: "#/components/responses/UnknownScore" }
        "409": { $ref: "#/components/responses/NotCorrectable" }

  /api/admin/games/{game_id}/players/{user_id}:
    put:
      operationId: setHidden
      summary: Hide or show a player
      description: A hidden player is off every public view and figure. Their scores are kept.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/User" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, required: [hidden], properties: { hidden: { type: boolean } } }, example: { hidden: true } } }
      responses:
        "200":
          description: The player's new state.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, hidden]
                properties: { user_id: { $ref: "#/components/schemas/UserID" }, hidden: { type: boolean, example: true } }
        "404": { description: "`unknown_game`, `unknown_player`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/games/{game_id}/players:
    get:
      operationId: findPlayers
      summary: Find players
      description: This round's players, each once and under their present name, hidden ones included.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: q, in: query, description: "Part of a user id, or of any name that the player has had in this round.", schema: { type: string } }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses:
        "200":
          description: A page of those found.
          content:
            application/json:
              schema:
                type: object
                required: [players, more]
                properties:
                  players: { type: array, items: { $ref: "#/components/schemas/Person" } }
                  more: { type: boolean, description: Whether there is another page., example: false }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/hidden:
    get:
      operationId: listHidden
      summary: List hidden players
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }]
      responses:
        "200":
          description: Those hidden in this round.
          content:
            application/json:
              schema: { type: object, required: [players], properties: { players: { type: array, items: { $ref: "#/components/schemas/Person" } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/changes:
    get:
      operationId: listChanges
      summary: Read the log of changes
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: before, in: query, description: "The `seq` that the last page ended with.", schema: { type: integer, minimum: 0 } }
        - { $ref: "#/components/parameters/Limit" }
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
                        at: { $ref: "#/components/schemas/Time" }
                        kind:
                          type: string
                          enum: [create, settings, freeze, unfreeze, close, reopen, podium, reset, void, restore, entry, hide, unhide, erase, import, roster]
                          example: void
                        user_id: { $ref: "#/components/schemas/UserID" }
                        name: { $ref: "#/components/schemas/Name" }
                        department: { $ref: "#/components/schemas/Department" }
                        region: { type: string, description: "The registered user's, if they have one." }
                        score: { $ref: "#/components/schemas/Score" }
                        time_spent: { $ref: "#/components/schemas/TimeSpent" }
                        verdict: { type: string, enum: [rejected, confirmed], description: On a void or a restore that carries out the admin's verdict. }
                        count: { type: integer, description: The rows of an import or a roster. }
                        fields: { type: array, items: { type: string }, description: The settings that changed. }
                        game: { $ref: "#/components/schemas/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }
