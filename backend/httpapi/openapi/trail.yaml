tag:
  name: Audit trail
  description: Every administrative act, with who did it. The trail outlives a game, and an erasure reaches it.

components:
  schemas:
    AuditEntry:
      type: object
      required: [id, at, role, action, outcome]
      properties:
        id: { type: string, example: 0664d1f3a2b4c09f31be70d2 }
        at: { $ref: "#/components/schemas/Time" }
        actor: { type: string, description: "The key's name, the name of the person signed in, `admin token`, `server key` or `erased user`. Only a player's export leaves it out.", example: Front desk }
        role: { type: string, description: The actor's role at the time., example: scorekeeper }
        key_id: { type: string, description: "The actor's, if that is a named key.", example: 06ia4k1tq0m2c8e1f4g7h0jkd3u7m9b5 }
        actor_id: { type: string, description: "The actor's user id, if they were signed in.", example: u_8f3k2 }
        action: { type: string, description: "What was done. Later versions may add names.", example: score.void }
        outcome:
          type: string
          description: "`unknown` while the act is under way, and if the server failed or was killed during it."
          enum: [done, unknown]
          example: done
        game_id: { type: string, description: The game may since have been deleted., example: quiz }
        user_id: { type: string, description: The player whom it was done to., example: u_4h7c1 }
        user_name: { type: string, description: That player's name at the time., example: Mei }
        user_erased: { type: boolean, description: That player has since been erased., example: false }
        merge_into: { type: string, description: The player whom they were merged into., example: u_9d2a6 }
        details:
          type: object
          description: What else the act was about. The fields depend on the action.
          additionalProperties: true
          example: { score_id: 06ia4k1tq0b2v5c8e1f4g7h0jkd3u7m9, score: 88 }
    AuditExport:
      type: object
      description: A user's part of the trail, newest first. It names nobody else.
      required: [done_to_them, done_by_them]
      properties:
        done_to_them: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }
        done_by_them: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }

paths:
  /api/admin/audit:
    get:
      operationId: readAuditTrail
      summary: Read the audit trail
      description: An entry must match every filter that is given, exactly.
      security: [{ adminToken: [] }]
      parameters:
        - { name: game, in: query, description: "A game's id, also of one that has been deleted.", schema: { $ref: "#/components/schemas/GameID" } }
        - { name: actor, in: query, description: The name of a key or a person., schema: { type: string } }
        - { name: key_id, in: query, description: The key that acted., schema: { type: string } }
        - { name: actor_id, in: query, description: The person who acted., schema: { type: string } }
        - { name: action, in: query, description: "Such as `score.void`.", schema: { type: string } }
        - { name: user_id, in: query, description: The player whom it was done to., schema: { type: string } }
        - { name: cursor, in: query, description: "The `next` of an earlier reply.", schema: { type: string } }
        - { name: limit, in: query, description: How many entries a page has at most., schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema:
                type: object
                required: [entries]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }
                  next: { type: string, description: "The cursor of the older entries, if there are any.", example: 0664d1f3a2b4c09f31be70d2 }
