tag:
  name: Streams
  description: A stream sends the board when it opens and whenever it changes, at most every 200 ms. Events are unnamed, and each has one JSON message as its data.

components:
  schemas:
    StreamCount: { type: integer, description: The game's streams on this instance., example: 4 }
    TableID: { type: string, description: "From v5. Names this table, to resume from.", example: 7QK2M4XWB3ZD-2 }
    Snapshot:
      description: "A period's board has `first_day`, `last_day`, `starts_at` and `previous_period`, which is empty for the first season."
      allOf:
        - { type: object, required: [type], properties: { type: { type: string, enum: [snapshot] } } }
        - { $ref: "#/components/schemas/Board" }
        - type: object
          required: [game, timestamp, online]
          properties:
            game: { $ref: "#/components/schemas/Game" }
            timestamp: { $ref: "#/components/schemas/Time" }
            id: { $ref: "#/components/schemas/TableID" }
            online: { $ref: "#/components/schemas/StreamCount" }
    Delta:
      type: object
      description: Also has each other field of a snapshot that changed.
      required: [type, base, edits, id, online]
      additionalProperties: true
      properties:
        type: { type: string, enum: [delta] }
        base: { type: string, description: The id of the table that it applies to. }
        edits:
          type: array
          description: "The new entries in order. `[start, count, shift]` stands for `count` entries of the base from index `start`, with `shift` added to each rank."
          items: { oneOf: [{ $ref: "#/components/schemas/Entry" }, { type: array, minItems: 3, maxItems: 3, items: { type: integer } }] }
        id: { $ref: "#/components/schemas/TableID" }
        online: { $ref: "#/components/schemas/StreamCount" }
    StreamError:
      type: object
      description: "After `unavailable` the stream stays open, and sends the board again when it is back. After `error` it closes, unless that answers a WebSocket command."
      required: [type, error]
      properties: { type: { type: string, enum: [error, unavailable] }, error: { $ref: "#/components/schemas/Problem" } }
    GameMessage:
      oneOf:
        - { $ref: "#/components/schemas/Snapshot" }
        - { $ref: "#/components/schemas/Delta" }
        - type: object
          required: [type, standing]
          properties: { type: { type: string, enum: [standing] }, standing: { allOf: [{ $ref: "#/components/schemas/Standing" }], nullable: true } }
        - type: object
          description: "With `changes`. Something in the game has changed: wait a random time of up to `spread_ms`, then read again what you show."
          required: [type, spread_ms]
          properties: { type: { type: string, enum: [changed] }, spread_ms: { type: integer, example: 8 } }
        - type: object
          description: "With `changes`, and on every WebSocket. The heartbeat, every 15 s."
          required: [type]
          properties: { type: { type: string, enum: [ping] } }
        - { $ref: "#/components/schemas/StreamError" }

  parameters:
    Watcher: { name: user_id, in: query, description: Also send this player's standing., schema: { $ref: "#/components/schemas/UserID" } }
    Changes: { name: changes, in: query, description: "Also say when anything in the game changes, and send a heartbeat that a page can see.", schema: { type: boolean } }
    Deltas: { name: deltas, in: query, description: "From v5, send changes in place of whole tables.", schema: { type: boolean } }
    Resume: { name: last_event_id, in: query, description: "From v5, the id of the table that you hold. The `Last-Event-ID` header wins over it.", schema: { type: string } }

  responses:
    NoStream:
      description: "`too_many_streams`, `unavailable`. `EventSource` gives up on these, so reconnect yourself."
      headers: { Retry-After: { description: Seconds., required: true, schema: { type: integer } } }
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

paths:
  /api/games/{game_id}/leaderboard/live:
    get:
      operationId: watchBoard
      summary: Watch a board
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Watcher" }
        - { $ref: "#/components/parameters/Changes" }
        - { $ref: "#/components/parameters/Deltas" }
        - { $ref: "#/components/parameters/Resume" }
      responses:
        "200": { description: Server-sent events., content: { text/event-stream: { schema: { $ref: "#/components/schemas/GameMessage" } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "503": { $ref: "#/components/responses/NoStream" }

  /ws/leaderboard/{game_id}:
    get:
      operationId: watchBoardOverWebSocket
      summary: Watch a board over a WebSocket
      description: |
        Carries the event stream's messages as text frames, and `{"type":"ping"}` as its heartbeat. Send
        `{"type":"subscribe","dimension":"daily"}` to switch boards, or `{"type":"refresh"}` for a snapshot.
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Watcher" }
        - { $ref: "#/components/parameters/Changes" }
        - { $ref: "#/components/parameters/Deltas" }
        - { $ref: "#/components/parameters/Resume" }
      responses:
        "101": { description: The connection is now a WebSocket. }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "503": { $ref: "#/components/responses/NoStream" }

  /api/leaderboard/snapshot/{game_id}/{dimension}:
    get:
      operationId: getSnapshot
      summary: Read a stream's first message
      description: For a client that cannot hold a stream, or wants a table to resume from.
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { name: dimension, in: path, required: true, schema: { $ref: "#/components/schemas/Dimension" }, example: alltime }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Top" }
      responses:
        "200": { description: The snapshot., content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/leaderboard/live:
    get:
      operationId: watchQuiz
      summary: Watch the quiz
      security: []
      parameters:
        - { name: name, in: query, description: Also send this player's standing., schema: { $ref: "#/components/schemas/Name" } }
        - { name: department, in: query, description: "That player's, so it needs `name`.", schema: { $ref: "#/components/schemas/Department" } }
        - { $ref: "#/components/parameters/QuizPlayer" }
      responses:
        "200":
          description: Server-sent events.
          content:
            text/event-stream:
              schema:
                oneOf:
                  - type: object
                    required: [type, top20, total, departments, frozen, game, timestamp, online]
                    properties:
                      type: { type: string, enum: [update] }
                      top20: { $ref: "#/components/schemas/Entries" }
                      total: { $ref: "#/components/schemas/Total" }
                      departments: { $ref: "#/components/schemas/Departments" }
                      frozen: { type: boolean, example: false }
                      round: { type: integer, minimum: 1, example: 1 }
                      finalising: { type: boolean, example: false }
                      final: { type: boolean, example: false }
                      revision: { type: integer, minimum: 0, example: 0 }
                      game: { $ref: "#/components/schemas/Game" }
                      timestamp: { $ref: "#/components/schemas/Time" }
                      online: { $ref: "#/components/schemas/StreamCount" }
                  - type: object
                    required: [type, standing]
                    properties:
                      type: { type: string, enum: [standing] }
                      standing: { allOf: [{ $ref: "#/components/schemas/QuizStanding" }], nullable: true }
                  - { $ref: "#/components/schemas/StreamError" }
        "409": { $ref: "#/components/responses/Ambiguous" }
        "503": { $ref: "#/components/responses/NoStream" }

  /api/leaderboard/live/me:
    get:
      operationId: watchQuizStanding
      summary: Watch a quiz player's standing
      security: []
      parameters: [{ $ref: "#/components/parameters/Name" }, { $ref: "#/components/parameters/Department" }, { $ref: "#/components/parameters/QuizPlayer" }]
      responses:
        "200":
          description: Server-sent events.
          content:
            text/event-stream:
              schema:
                oneOf:
                  - allOf:
                      - { type: object, required: [type, ranked], properties: { type: { type: string, enum: [standing] }, ranked: { type: boolean, enum: [true] } } }
                      - { $ref: "#/components/schemas/QuizStanding" }
                  - type: object
                    required: [type, ranked, rank, user_id]
                    properties:
                      type: { type: string, enum: [standing] }
                      ranked: { type: boolean, enum: [false] }
                      rank: { type: integer, nullable: true, description: Always null. }
                      user_id: { $ref: "#/components/schemas/UserID" }
                  - { $ref: "#/components/schemas/StreamError" }
        "409": { $ref: "#/components/responses/Ambiguous" }
        "503": { $ref: "#/components/responses/NoStream" }
