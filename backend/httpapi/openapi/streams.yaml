tag:
  name: Streams
  description: A stream sends the board when it opens and whenever it changes, at most every 200 ms. Events are unnamed, and each has one JSON message as its data.

values:
  - &online { type: integer, description: The game's streams on this instance., example: 4 }
  - &tableID { type: string, description: "From v5. Names this table, to resume from.", example: 7QK2M4XWB3ZD-2 }

schemas:
  Snapshot: &Snapshot
    allOf:
      - { type: object, required: [type], properties: { type: { type: string, enum: [snapshot] } } }
      - *Board
      - { type: object, required: [game, timestamp, online], properties: { game: *Game, timestamp: *time, id: *tableID, online: *online } }
  Delta: &Delta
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
        items: { oneOf: [*Entry, { type: array, minItems: 3, maxItems: 3, items: { type: integer } }] }
      id: *tableID
      online: *online
  StreamError: &StreamError
    type: object
    required: [type, error]
    properties: { type: { type: string, enum: [error] }, error: *Problem }
  GameMessage: &GameMessage
    oneOf:
      - *Snapshot
      - *Delta
      - { type: object, required: [type, standing], properties: { type: &standingType { type: string, enum: [standing] }, standing: *maybeStanding } }
      - *StreamError

parameters:
  Watcher: &watcher { name: user_id, in: query, description: Also send this player's standing., schema: *userID }
  Deltas: &deltas { name: deltas, in: query, description: "From v5, send changes in place of whole tables.", schema: { type: boolean } }
  Resume: &resume { name: last_event_id, in: query, description: "From v5, the id of the table that you hold. The `Last-Event-ID` header wins over it.", schema: { type: string } }

responses:
  NoStream: &noStream { description: "`too_many_streams`, `unavailable`. `EventSource` gives up on these, so reconnect yourself.", headers: *retryAfter, content: *error }

paths:
  /api/games/{game_id}/leaderboard/live:
    get:
      operationId: watchBoard
      summary: Watch a board
      security: *anyone
      parameters: [*game, *dimension, *top, *watcher, *deltas, *resume]
      responses:
        "200": { description: Server-sent events., content: { text/event-stream: { schema: *GameMessage } } }
        "404": *unknownGame
        "503": *noStream

  /ws/leaderboard/{game_id}:
    get:
      operationId: watchBoardOverWebSocket
      summary: Watch a board over a WebSocket
      description: |
        Carries the event stream's messages as text frames, and `{"type":"ping"}` as its heartbeat. Send
        `{"type":"subscribe","dimension":"daily"}` to switch boards, or `{"type":"refresh"}` for a snapshot.
      security: *anyone
      parameters: [*game, *dimension, *top, *watcher, *deltas, *resume]
      responses:
        "101": { description: The connection is now a WebSocket. }
        "404": *unknownGame
        "503": *noStream

  /api/leaderboard/snapshot/{game_id}/{dimension}:
    get:
      operationId: getSnapshot
      summary: Read a stream's first message
      description: For a client that cannot hold a stream, or wants a table to resume from.
      security: *anyone
      parameters: [*game, { name: dimension, in: path, required: true, schema: *Dimension, example: alltime }, *top]
      responses:
        "200": { description: The snapshot., content: { application/json: { schema: *Snapshot } } }
        "404": *unknownGame

  /api/leaderboard/live:
    get:
      operationId: watchQuiz
      summary: Watch the quiz
      security: *anyone
      parameters:
        - { name: name, in: query, description: Also send this player's standing., schema: *name }
        - { name: department, in: query, description: "That player's, so it needs `name`.", schema: *department }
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
                      top20: *Entries
                      total: *total
                      departments: *Departments
                      frozen: { type: boolean, example: false }
                      game: *Game
                      timestamp: *time
                      id: { type: string, description: From v5. }
                      online: *online
                  - { type: object, required: [type, standing], properties: { type: *standingType, standing: { allOf: [*QuizStanding], nullable: true } } }
                  - *StreamError
        "503": *noStream

  /api/leaderboard/live/me:
    get:
      operationId: watchQuizStanding
      summary: Watch a quiz player's standing
      security: *anyone
      parameters: [*quizName, *quizDepartment]
      responses:
        "200":
          description: Server-sent events.
          content:
            text/event-stream:
              schema:
                oneOf:
                  - allOf:
                      - { type: object, required: [type, ranked], properties: { type: *standingType, ranked: { type: boolean, enum: [true] } } }
                      - *QuizStanding
                  - type: object
                    required: [type, ranked, rank, user_id]
                    properties: { type: *standingType, ranked: { type: boolean, enum: [false] }, rank: { type: integer, nullable: true, description: Always null. }, user_id: *userID }
                  - *StreamError
        "503": *noStream
