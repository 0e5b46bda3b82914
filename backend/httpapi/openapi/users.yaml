tag: { name: Users, description: "A user is the same player in every game. Scores from a game's server need no user; a player token does." }

components:
  schemas:
    UserEdit:
      type: object
      properties:
        name: { $ref: "#/components/schemas/Name" }
        region_id: { type: string, description: "One of the configured `regions.ids`, or empty for none." }
    UserExport:
      type: object
      required: [exported_at, user, friends, games]
      properties:
        exported_at: { type: string, format: date-time, example: "2027-01-15T04:00:00Z" }
        user:
          type: object
          required: [user_id, name, registered, banned]
          properties:
            user_id: { $ref: "#/components/schemas/UserID" }
            name: { $ref: "#/components/schemas/Name" }
            region_id: { type: string, example: shanghai }
            registered: { type: boolean, example: true }
            banned: { type: boolean, example: false }
            registered_at: { type: string, format: date-time, example: "2027-01-02T09:30:00Z" }
            banned_at: { type: string, format: date-time }
        other_user_ids: { type: array, description: Ids that are tied to this player. Each has an export of its own., items: { $ref: "#/components/schemas/UserID" } }
        recovery:
          type: object
          properties: { has_code: { type: boolean, example: true }, work_account: { type: boolean, example: false } }
        friends:
          type: object
          required: [following, followers, other_followers]
          properties:
            following: { type: array, items: { $ref: "#/components/schemas/UserID" } }
            followers: { type: array, description: A player gets only those whom they follow back., items: { $ref: "#/components/schemas/UserID" } }
            other_followers: { type: integer, description: How many are left out of `followers`., example: 0 }
        audit_trail: { $ref: "#/components/schemas/AuditExport" }
        games:
          type: array
          items:
            type: object
            required: [game_id, game_name, user_id, roster, periods, changes, attempts]
            properties:
              game_id: { type: string, example: arcade }
              game_name: { type: string, example: Arcade }
              user_id: { $ref: "#/components/schemas/UserID" }
              roster: { type: array, description: Their row in each roster that the game has had., items: { type: object, additionalProperties: true } }
              periods: { type: array, description: Their rank and score in each period that has ended., items: { type: object, additionalProperties: true } }
              changes: { type: array, description: "Renames, moves, merges, corrections, hiding and bans.", items: { type: object, additionalProperties: true } }
              attempts: { type: array, description: "Those of every round, with their status, metadata, verdicts and appeals.", items: { type: object, additionalProperties: true } }
    Token:
      type: object
      required: [user_id, token, expires_at]
      properties:
        user_id: { type: string, example: u_k3vq7w2mzr5td4ha }
        token: { type: string, example: eyJhbGciOiJIUzI1NiJ9.… }
        expires_at: { type: string, format: date-time, example: "2027-02-14T08:00:00Z" }

  responses:
    User:
      description: The user.
      content:
        application/json:
          schema:
            type: object
            required: [user_id, name, registered, banned]
            properties:
              user_id: { $ref: "#/components/schemas/UserID" }
              name: { $ref: "#/components/schemas/Name" }
              region_id: { type: string, example: shanghai }
              registered: { type: boolean, description: "False for an id that is only banned, or whose ban has just been lifted.", example: true }
              banned: { type: boolean, example: false }
    TiedAccount:
      description: "`merged`: a sheet or a merge has tied another id to this player. Ban or erase that id first."
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    UnknownUser: { description: "`unknown_user`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

paths:
  /api/users:
    post:
      operationId: signUp
      summary: Sign up
      description: "The server picks the id. With `auth.signup: false` this needs the server key."
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { allOf: [{ $ref: "#/components/schemas/UserEdit" }, { required: [name] }] }, example: { name: Dee } } }
      responses:
        "201": { description: "The new user's id, first token and recovery code. A named server key gets no code.", content: { application/json: { schema: { $ref: "#/components/schemas/SignedIn" } } } }
        "403": { description: "`signup_closed`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/users/{user_id}:
    put:
      operationId: setUser
      summary: Create, change or ban a user
      description: >-
        A new name or region shows on every board. A player token may change only its own user. A credential that is limited to some
        games may not change the name or region of a user who also plays in another. If it fails half way, repeat it.
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - { $ref: "#/components/schemas/UserEdit" }
                - type: object
                  properties:
                    banned: { type: boolean, description: "Keeps the player off the boards of every game and round. It takes the admin token or the server key, and by itself registers nobody." }
            example: { name: Ann, region_id: shanghai }
      responses: { "200": { $ref: "#/components/responses/User" }, "409": { $ref: "#/components/responses/TiedAccount" } }
    get:
      operationId: getUser
      summary: Read a user
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      responses: { "200": { $ref: "#/components/responses/User" }, "404": { $ref: "#/components/responses/UnknownUser" } }
    delete:
      operationId: eraseUser
      summary: Erase a player
      description: Removes a player, registered or not, from every game, round and period, for good. Their tokens stop working, and a ban on their id ends.
      security: [{ serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      responses:
        "200":
          description: The player is gone.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, erased]
                properties: { user_id: { $ref: "#/components/schemas/UserID" }, erased: { type: boolean, example: true } }
        "404": { $ref: "#/components/responses/UnknownUser" }
        "409": { $ref: "#/components/responses/TiedAccount" }

  /api/users/{user_id}/export:
    get:
      operationId: exportUser
      summary: Export all that is held on a player
      description: The player need not be registered. A player token exports only its own user, and not if it is limited to some games.
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      responses:
        "200":
          description: One JSON file, sent as it is read. If reading fails on the way, the connection is broken.
          content: { application/json: { schema: { $ref: "#/components/schemas/UserExport" } } }
        "404": { $ref: "#/components/responses/UnknownUser" }

  /api/users/{user_id}/token:
    post:
      operationId: mintToken
      summary: Mint or renew a player token
      description: >-
        A player token may renew itself until it expires. A token is limited to the games of the key that mints it, or to those in
        the body. It reads a private game only if that is one of them.
      requestBody:
        content:
          application/json:
            schema: { type: object, properties: { games: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/GameID" } } } }
            example: { games: [arcade] }
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      responses:
        "200": { description: A new token. Earlier ones stay good., content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } } }
        "404": { $ref: "#/components/responses/UnknownUser" }

  /api/admin/keys:
    get:
      operationId: getServerKey
      summary: Read the server key
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: The key in force.
          content:
            application/json:
              schema:
                type: object
                required: [server_key, versions]
                properties:
                  server_key: { type: string, example: 7QK2M4XWB3ZDH6NPRT5VACEGJL }
                  versions: { type: object, additionalProperties: { type: string }, description: "Of each of the three keys, for `seen`.", example: { server_key: 5d41402abc4b2a76 } }

  /api/admin/keys/{name}/rotate:
    post:
      operationId: rotateKey
      summary: Rotate a key
      description: "The old one stops working, on every instance. Rotating `player_tokens` ends every player token."
      security: [{ adminToken: [] }]
      parameters:
        - { name: name, in: path, required: true, schema: { type: string, enum: [admin_token, server_key, player_tokens] }, example: server_key }
        - { $ref: "#/components/parameters/Seen" }
      responses:
        "200":
          description: "The new value, except for `player_tokens`, which never leaves the server."
          content:
            application/json:
              schema: { type: object, required: [name], properties: { name: { type: string, example: server_key }, value: { type: string, example: 7QK2M4XWB3ZDH6NPRT5VACEGJL } } }
        "409":
          description: "`changed`; `key_configured`: change it in the configuration instead."
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
