tag:
  name: Results
  description: >-
    A period is final when it has ended and none of its scores awaits a verdict, and a round when it is closed or replaced
    and none does. Each is announced once. Any later change to its table raises its `revision`, and is announced too.

components:
  schemas:
    EventType: { type: string, enum: [period.final, round.final, results.revised], example: period.final }
    Event:
      type: object
      required: [id, type, at, game_id, round, revision, total, entries]
      properties:
        id: { type: string, description: "Stable, and the `webhook-id` of its deliveries.", example: x6ia4k1tq0b2v5c8e1f4g7h0jkd3u7m9p }
        type: { $ref: "#/components/schemas/EventType" }
        at: { $ref: "#/components/schemas/Time" }
        game_id: { $ref: "#/components/schemas/GameID" }
        round: { type: integer, minimum: 1, example: 1 }
        dimension: { $ref: "#/components/schemas/Dimension" }
        period: { type: string, description: "Absent, like `dimension`, for the table of a whole round.", example: 2027-W02 }
        revision: { type: integer, minimum: 0, description: "1 when the table becomes final, and one more for each change. 0 with `periods`.", example: 1 }
        total: { $ref: "#/components/schemas/Total" }
        entries: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Entry" }, description: "The top 100. A player who is erased later is taken out." }
        periods:
          type: array
          description: "In place of one table, when an import or a change of `ties` has made periods final, or has changed several. The event then has no entries."
          items:
            type: object
            required: [dimension, period, revision]
            properties:
              dimension: { $ref: "#/components/schemas/Dimension" }
              period: { type: string, example: 2027-W02 }
              revision: { type: integer, minimum: 1, example: 2 }

paths:
  /api/admin/events:
    get:
      operationId: listEvents
      summary: Read the event feed
      description: The events of all games, oldest first. A cursor holds on every instance, after a restart and after a change of stage.
      security: [{ adminToken: [] }]
      parameters:
        - { name: after, in: query, description: "The `next` of an earlier reply; the start of the feed unless given.", schema: { type: string } }
        - { name: limit, in: query, description: "A page never has more than 100.", schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
      responses:
        "200":
          description: The next events, or none if there are no more for now.
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: { type: array, items: { $ref: "#/components/schemas/Event" } }
                  next: { type: string, description: The cursor to go on from. It is opaque., example: 64a1f3c2b9e10-2a-19f8c3b4a00 }
