tag: { name: Logo, description: "The picture on a game's pages, wall, podium and embedded board. Their colour is the setting `accent`." }

paths:
  /api/games/{game_id}/logo:
    get:
      operationId: getLogo
      summary: Read a game's logo
      description: It is the image as it was uploaded. Its `ETag` is its version, and no shared cache may keep it.
      security: []
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: version, in: query, description: "The game's `logo`, so that an instance which has not heard of it yet looks again. The reply is always the present logo.", schema: { type: string } }
      responses:
        "200":
          description: The image.
          content:
            image/png: { schema: { type: string, format: binary } }
            image/jpeg: { schema: { type: string, format: binary } }
            image/webp: { schema: { type: string, format: binary } }
        "404": { description: "`unknown_game`, `no_logo`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/games/{game_id}/logo:
    put:
      operationId: setLogo
      summary: Set a game's logo
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        description: A PNG, JPEG or WebP image of at most 256 KiB and 2048 by 2048 pixels. It is known by its content, whatever the `Content-Type`.
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "200": { $ref: "#/components/responses/Game" }
        "400": { description: "`invalid_image`, or a parameter is wrong.", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/Changed" }
    delete:
      operationId: removeLogo
      summary: Remove a game's logo
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      responses:
        "200": { $ref: "#/components/responses/Game" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "409": { $ref: "#/components/responses/Changed" }
