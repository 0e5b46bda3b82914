tag: { name: Keys, description: "A named key has one role, in some games or in all. An operation's `x-roles` lists the roles that may call it." }

components:
  schemas:
    Grant:
      type: object
      required: [name, role]
      properties:
        name: { type: string, maxLength: 128, description: Who or what holds the key. The audit trail shows it., example: Front desk }
        role: { type: string, enum: [admin, organiser, scorekeeper, server, reader, metrics], example: scorekeeper }
        games:
          type: array
          minItems: 1
          maxItems: 1000
          description: "Leave it out for every game, and for `admin` and `metrics`. The games need not exist yet."
          items: { $ref: "#/components/schemas/GameID" }
    KeyInfo:
      allOf:
        - { $ref: "#/components/schemas/Grant" }
        - type: object
          required: [id, created_at]
          properties:
            id: { type: string, example: 06dq1n8g0e5tb3k7c9vh2m4a6rso8uji }
            created_at: { $ref: "#/components/schemas/Time" }

paths:
  /api/me:
    get:
      operationId: getCaller
      summary: Ask who a credential stands for
      security: [{}, { invitation: [] }, { playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      responses:
        "200":
          description: Test for a permission, not for a role.
          content:
            application/json:
              schema:
                type: object
                required: [role, staff, permissions]
                properties:
                  role: { type: string, description: "A key's role, `server_key`, `player`, or empty.", example: scorekeeper }
                  name: { type: string, description: "Of the key, or of the person who signed in with a work account.", example: Front desk }
                  user_id: { $ref: "#/components/schemas/UserID" }
                  department: { $ref: "#/components/schemas/Department" }
                  staff: { type: boolean, description: Whether they signed in with a work account., example: false }
                  games: { type: array, description: Present if the credential is limited to them., items: { $ref: "#/components/schemas/GameID" } }
                  permissions:
                    type: array
                    items: { type: string, enum: [read, play, serve, score, organise, monitor, erase, administer] }
                    example: [read, score]

  /api/admin/api-keys:
    post:
      operationId: createKey
      summary: Make a named key
      security: [{ adminToken: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Grant" }, example: { name: Front desk, role: scorekeeper, games: [quiz] } } }
      responses:
        "201":
          description: The key is shown only now, since the server keeps just its hash.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/KeyInfo" }
                  - { type: object, required: [key], properties: { key: { type: string, example: lk_7QK2M4XWB3ZDH6NPRT5VACEGJL } } }
        "409": { description: "`too_many_keys`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    get:
      operationId: listKeys
      summary: List the named keys
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: Those that are in force, oldest first.
          content:
            application/json:
              schema: { type: object, required: [keys], properties: { keys: { type: array, items: { $ref: "#/components/schemas/KeyInfo" } } } }

  /api/admin/api-keys/{id}:
    delete:
      operationId: revokeKey
      summary: Revoke a named key
      description: Within a second it stops working on every instance, and so do the player tokens that it minted. It can be repeated.
      security: [{ adminToken: [] }]
      parameters: [{ name: id, in: path, required: true, schema: { type: string }, example: 06dq1n8g0e5tb3k7c9vh2m4a6rso8uji }]
      responses:
        "200":
          description: The key has ended.
          content:
            application/json:
              schema:
                type: object
                required: [id, name, revoked]
                properties: { id: { type: string }, name: { type: string, example: Front desk }, revoked: { type: boolean, example: true } }
        "404": { description: "`unknown_key`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
