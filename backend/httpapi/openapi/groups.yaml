tag:
  name: Groups
  description: "Departments, teams and regions rank by the game's `group_score`, in its `order`; then the larger group is first, and then the name decides. Periods come with v4, and regions with v6."

components:
  schemas:
    GroupRow:
      type: object
      required: [rank, name, score, members]
      properties:
        rank: { type: integer, nullable: true, description: "Null for a group with fewer than `min_members` entries. Those are listed last.", example: 1 }
        name: { type: string, example: 技术部 }
        score: { type: number, description: An average is rounded to two more decimals than a score has., example: 77.5 }
        members: { type: integer, description: Those who have an entry in the period., example: 12 }
    GroupTotal: { type: integer, minimum: 0, description: How many groups the whole table has., example: 5 }

  parameters:
    Kind: { name: kind, in: path, required: true, schema: { $ref: "#/components/schemas/GroupKind" }, example: department }
    Group: { name: name, in: path, required: true, description: "Percent-encoded. Case, width and spacing do not matter.", schema: { type: string, maxLength: 64 }, example: 技术部 }

  responses:
    Groups:
      description: A page of the table, best first.
      content:
        application/json:
          schema:
            allOf:
              - type: object
                required: [entries, total, frozen]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/GroupRow" } }
                  total: { $ref: "#/components/schemas/GroupTotal" }
                  frozen: { type: boolean, example: false }
              - { $ref: "#/components/schemas/Period" }

paths:
  /api/games/{game_id}/groups:
    get:
      operationId: countGroups
      summary: Count the groups of each kind
      description: Says which tables are worth showing.
      security: []
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Dimension" }, { $ref: "#/components/parameters/Date" }, { $ref: "#/components/parameters/Period" }, { $ref: "#/components/parameters/Round" }]
      responses:
        "200":
          description: The number of rows in each table.
          content:
            application/json:
              schema:
                type: object
                required: [totals]
                properties:
                  totals:
                    type: object
                    required: [department, team, region]
                    properties:
                      department: { $ref: "#/components/schemas/GroupTotal" }
                      team: { $ref: "#/components/schemas/GroupTotal" }
                      region: { $ref: "#/components/schemas/GroupTotal" }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/games/{game_id}/groups/{kind}:
    get:
      operationId: getGroups
      summary: Read a table of groups
      security: []
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Kind" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses: { "200": { $ref: "#/components/responses/Groups" }, "404": { $ref: "#/components/responses/UnknownGame" } }

  /api/games/{game_id}/groups/{kind}/{name}:
    get:
      operationId: getGroupStanding
      summary: Read one group's place
      security: []
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Kind" }
        - { $ref: "#/components/parameters/Group" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
      responses:
        "200":
          description: The group's row.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/GroupRow" }
                  - type: object
                    required: [offset, total]
                    properties:
                      offset: { type: integer, minimum: 0, description: How many rows come before the group's., example: 0 }
                      total: { $ref: "#/components/schemas/GroupTotal" }
                  - { $ref: "#/components/schemas/Period" }
        "404": { description: "`unknown_game`, `unknown_group`, `unknown_region`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/games/{game_id}/groups/{kind}:
    get:
      operationId: getTrueGroups
      summary: Read the true table of groups
      description: The all-time table, with the scores that a freeze holds back.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Kind" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses: { "200": { $ref: "#/components/responses/Groups" }, "404": { $ref: "#/components/responses/UnknownGame" } }

  /api/admin/games/{game_id}/groups/{kind}/{name}:
    put:
      operationId: renameGroup
      summary: Rename or merge a group
      description: "Moves every member of a department or a team to the one with the new name, which may exist already. The game's `departments` follow."
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Kind" }
        - { $ref: "#/components/parameters/Group" }
        - { $ref: "#/components/parameters/Seen" }
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [name], properties: { name: { type: string, maxLength: 64 } } }
            example: { name: 研发部 }
      responses:
        "200":
          description: The group under its new name.
          content:
            application/json:
              schema:
                type: object
                required: [kind, name, members]
                properties:
                  kind: { $ref: "#/components/schemas/GroupKind" }
                  name: { type: string, example: 研发部 }
                  members: { type: integer, description: How many were moved., example: 12 }
                  change: { $ref: "#/components/schemas/ChangeID" }
        "404": { description: "`unknown_game`, `unknown_group`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "409": { $ref: "#/components/responses/Changed" }
