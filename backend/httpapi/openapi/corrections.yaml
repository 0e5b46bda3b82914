tag: { name: Corrections, description: "Voiding and correcting an attempt can be undone, and are safe to repeat." }

components:
  schemas:
    ChangeID: { type: string, description: "Names a change, to undo it by.", example: 06ia4k1tq0kd3u7m9b2v5c8e1f4g7h0k }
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
            banned: { type: boolean, description: "In a search, set if its player is banned." }
            source: { type: string, enum: [player, organiser, import] }
            current_name: { type: string, description: "In a search by `q` or `user_id`, if the player now has another name." }
            merged_into: { type: string, description: "In a search, the player whom it now counts for." }
            part: { $ref: "#/components/schemas/Part" }
            by_link: { type: boolean, description: Present if it came through a personal link. }
            corrected: { type: boolean, description: Present if its figures are not those that were submitted. }
            all_time_only: { type: boolean, description: "Present if it was imported to count in no day, week or month." }
            metadata: { $ref: "#/components/schemas/Metadata" }

  responses:
    Attempt: { description: The attempt as it is now., content: { application/json: { schema: { $ref: "#/components/schemas/Attempt" } } } }
    Undone:
      description: It is undone.
      content:
        application/json:
          schema: { type: object, required: [id, undone], properties: { id: { $ref: "#/components/schemas/ChangeID" }, undone: { type: boolean, example: true } } }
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
        - { name: without_link, in: query, description: Only the scores that players entered with no personal link or work account., schema: { type: boolean, default: false } }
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
        "409": { description: "`changed`, `ambiguous_player`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/scores/{id}:
    patch:
      operationId: correctScore
      summary: Correct an attempt
      description: It keeps its place in time, and so wins and loses the same ties.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Score" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              minProperties: 1
              properties:
                score: { $ref: "#/components/schemas/SentScore" }
                time_spent: { $ref: "#/components/schemas/TimeSpent" }
            example: { score: 89 }
      responses:
        "200":
          description: The attempt as it is now.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/Attempt" }
                  - type: object
                    required: [counts]
                    properties:
                      counts: { type: boolean, description: "False if it has no part in its player's entry, as when another attempt is better or later.", example: true }
                      change: { $ref: "#/components/schemas/ChangeID" }
        "404": { $ref: "#/components/responses/UnknownScore" }
        "409": { $ref: "#/components/responses/NotCorrectable" }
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
                      required: [seq, id, at, kind]
                      properties:
                        id: { $ref: "#/components/schemas/ChangeID" }
                        seq: { type: integer, description: Its place in the game's log., example: 17 }
                        at: { $ref: "#/components/schemas/Time" }
                        kind:
                          type: string
                          enum: [create, settings, freeze, unfreeze, close, reopen, podium, reset, void, restore, entry, hide, unhide, ban, unban, erase, import, roster, edit, amend, merge, link, people]
                          description: "`edit` renames or moves a player, `amend` corrects an attempt, and `people` renames a group."
                          example: void
                        user_id: { $ref: "#/components/schemas/UserID" }
                        name: { $ref: "#/components/schemas/Name" }
                        department: { $ref: "#/components/schemas/Department" }
                        team: { $ref: "#/components/schemas/Team" }
                        region: { type: string, description: "The registered user's, if they have one." }
                        score: { $ref: "#/components/schemas/Score" }
                        time_spent: { $ref: "#/components/schemas/TimeSpent" }
                        verdict: { type: string, enum: [rejected, confirmed], description: On a void or a restore that carries out the admin's verdict. }
                        count: { type: integer, description: "The rows of an import or a roster, or the members of a renamed group." }
                        mode: { type: string, enum: [add, replace], description: Of an import. }
                        fields: { type: array, items: { type: string }, description: "The settings, or the attributes of a player, that changed." }
                        part: { $ref: "#/components/schemas/Part" }
                        was:
                          type: object
                          description: What an edit or a correction replaced.
                          properties:
                            name: { $ref: "#/components/schemas/Name" }
                            department: { type: string }
                            team: { type: string }
                            score: { $ref: "#/components/schemas/Score" }
                            time_spent: { $ref: "#/components/schemas/TimeSpent" }
                        into: { allOf: [{ $ref: "#/components/schemas/Person" }], description: Of a merge. Absent where one is undone. }
                        group:
                          type: object
                          required: [kind, from, to]
                          properties: { kind: { $ref: "#/components/schemas/GroupKind" }, from: { type: string }, to: { type: string } }
                        undoable: { type: boolean, description: "Present for the kinds that can be undone, though this one may have been overtaken." }
                        undoes: { type: string, description: The id of the change that this one takes back. }
                        game: { $ref: "#/components/schemas/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/admin/games/{game_id}/changes/{id}/undo:
    post:
      operationId: undoChange
      summary: Undo a change
      description: Takes back an edit of a player, a merge, a correction, a new link, a group's rename or an import, by logging its opposite.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: id, in: path, required: true, description: "A reply's `change`, or an `id` in the log of changes.", schema: { $ref: "#/components/schemas/ChangeID" }, example: 06ia4k1tq0kd3u7m9b2v5c8e1f4g7h0k }
        - { $ref: "#/components/parameters/Seen" }
      responses:
        "200": { $ref: "#/components/responses/Undone" }
        "404": { description: "`unknown_game`, `unknown_change`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "409": { description: "`cannot_undo`: it has been undone, or overtaken by a later change; `past_round`; `changed`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
