tag: { name: Users, description: "A user is the same player in every game. Scores from a game's server need no user; a player token does." }

schemas:
  UserEdit: &UserEdit
    type: object
    properties:
      name: *name
      region_id: { type: string, description: "One of the configured `regions.ids`, or empty for none." }
  Token: &Token
    type: object
    required: [user_id, token, expires_at]
    properties:
      user_id: { type: string, example: u_k3vq7w2mzr5td4ha }
      token: { type: string, example: eyJhbGciOiJIUzI1NiJ9.… }
      expires_at: { type: string, format: date-time, example: "2027-02-14T08:00:00Z" }

responses:
  User: &theUser
    description: The user.
    content:
      application/json:
        schema: { type: object, required: [user_id, name], properties: { user_id: *userID, name: *name, region_id: { type: string, example: shanghai } } }
  UnknownUser: &unknownUser { description: "`unknown_user`", content: *error }

paths:
  /api/users:
    post:
      operationId: signUp
      summary: Sign up
      description: "The server picks the id. With `auth.signup: false` this needs the server key."
      security: *anyone
      requestBody:
        required: true
        content: { application/json: { schema: { allOf: [*UserEdit, { required: [name] }] }, example: { name: Dee } } }
      responses:
        "201": { description: The new user's id and first token., content: &token { application/json: { schema: *Token } } }
        "403": { description: "`signup_closed`", content: *error }

  /api/users/{user_id}:
    put:
      operationId: setUser
      summary: Create or change a user
      description: A new name or region shows on every board. A player token may change only its own user.
      security: *player
      parameters: [*user]
      requestBody: { required: true, content: { application/json: { schema: *UserEdit, example: { name: Ann, region_id: shanghai } } } }
      responses: { "200": *theUser }
    get:
      operationId: getUser
      summary: Read a user
      security: *player
      parameters: [*user]
      responses: { "200": *theUser, "404": *unknownUser }
    delete:
      operationId: eraseUser
      summary: Erase a player
      description: Removes a player, registered or not, from every game, round and period, for good. Their tokens stop working.
      security: *server
      parameters: [*user]
      responses:
        "200":
          description: The player is gone.
          content:
            application/json:
              schema: { type: object, required: [user_id, erased], properties: { user_id: *userID, erased: { type: boolean, example: true } } }
        "404": *unknownUser

  /api/users/{user_id}/token:
    post:
      operationId: mintToken
      summary: Mint or renew a player token
      description: A player token may renew itself until it expires.
      security: *player
      parameters: [*user]
      responses: { "200": { description: A new token. Earlier ones stay good., content: *token }, "404": *unknownUser }

  /api/admin/keys:
    get:
      operationId: getServerKey
      summary: Read the server key
      security: *admin
      responses:
        "200":
          description: The key in force.
          content:
            application/json:
              schema: { type: object, required: [server_key], properties: { server_key: &secret { type: string, example: 7QK2M4XWB3ZDH6NPRT5VACEGJL } } }

  /api/admin/keys/{name}/rotate:
    post:
      operationId: rotateKey
      summary: Rotate a key
      description: "The old one stops working, on every instance. Rotating `player_tokens` ends every player token."
      security: *admin
      parameters:
        - { name: name, in: path, required: true, schema: { type: string, enum: [admin_token, server_key, player_tokens] }, example: server_key }
      responses:
        "200":
          description: "The new value, except for `player_tokens`, which never leaves the server."
          content:
            application/json:
              schema: { type: object, required: [name], properties: { name: { type: string, example: server_key }, value: *secret } }
        "409": { description: "`key_configured`: change it in the configuration instead.", content: *error }
