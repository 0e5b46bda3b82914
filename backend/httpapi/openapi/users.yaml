tag: { name: Users, description: "A user is the same player in every game. Scores from a game's server need no user; a player token does." }

components:
  schemas:
    UserEdit:
      type: object
      properties:
        name: { $ref: "#/components/schemas/Name" }
        region_id: { type: string, description: "One of the configured `regions.ids`, or empty for none." }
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
            required: [user_id, name]
            properties:
              user_id: { $ref: "#/components/schemas/UserID" }
              name: { $ref: "#/components/schemas/Name" }
              region_id: { type: string, example: shanghai }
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
        "201": { description: The new user's id and first token., content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } } }
        "403": { description: "`signup_closed`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/users/{user_id}:
    put:
      operationId: setUser
      summary: Create or change a user
      description: A new name or region shows on every board. A player token may change only its own user.
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/UserEdit" }, example: { name: Ann, region_id: shanghai } } }
      responses: { "200": { $ref: "#/components/responses/User" } }
    get:
      operationId: getUser
      summary: Read a user
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      responses: { "200": { $ref: "#/components/responses/User" }, "404": { $ref: "#/components/responses/UnknownUser" } }
    delete:
      operationId: eraseUser
      summary: Erase a player
      description: Removes a player, registered or not, from every game, round and period, for good. Their tokens stop working.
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
