tag:
  name: Limits
  description: >-
    Callers without a key are limited in how quickly they write, and in how much they add to a round and to the server.
    Past a limit they get 429.

components:
  responses:
    Limited:
      description: "Only without a key, or with one that is used outside its role. `rate_limited`: try again after `Retry-After`. `round_full`, `server_full`: the organiser must make room."
      headers: { Retry-After: { description: Seconds., required: true, schema: { type: integer } } }
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
  schemas:
    Gauge:
      type: object
      description: How near a ceiling is.
      required: [used, limit]
      properties:
        used: { $ref: "#/components/schemas/Count" }
        limit: { type: integer, minimum: 1, example: 100000 }
    Refusals:
      type: object
      description: The requests that this instance has answered with 429. It is absent after ten minutes without one.
      required: [count, last_at, code]
      properties:
        count: { $ref: "#/components/schemas/Count" }
        last_at: { $ref: "#/components/schemas/Time" }
        code: { type: string, enum: [rate_limited, round_full, server_full], description: Of the last., example: rate_limited }

paths:
  /api/admin/games/{game_id}/limits:
    get:
      operationId: getLimits
      summary: See how near a game is to the limits
      description: "It counts only what callers without a key have added. `refused` is for this game, and `refused_elsewhere` for requests about no game, such as signing up."
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }]
      responses:
        "200":
          description: The figures, unless the limits are lifted.
          content:
            application/json:
              schema:
                type: object
                required: [enabled]
                properties:
                  enabled: { type: boolean, description: "`limits.enabled`", example: true }
                  round_players: { $ref: "#/components/schemas/Gauge" }
                  round_bytes: { $ref: "#/components/schemas/Gauge" }
                  server_bytes: { $ref: "#/components/schemas/Gauge" }
                  accounts: { $ref: "#/components/schemas/Gauge" }
                  refused: { $ref: "#/components/schemas/Refusals" }
                  refused_elsewhere: { $ref: "#/components/schemas/Refusals" }
        "404": { $ref: "#/components/responses/UnknownGame" }
