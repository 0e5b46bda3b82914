tag: { name: Sheets, description: "Upload a CSV, TSV, XLSX or JSON file of up to 100 MB as the body. Its type is told from its content." }

components:
  schemas:
    People:
      type: object
      required: [people]
      properties:
        people:
          type: array
          items:
            allOf:
              - { $ref: "#/components/schemas/Person" }
              - type: object
                required: [link]
                properties:
                  link: { type: string, description: Lets its holder submit as this person., example: "http://192.168.1.20:8080/#invitation=inv_…" }

  parameters:
    DryRun: { name: dry_run, in: query, description: "Report what would happen, and change nothing.", schema: { type: boolean, default: false } }

  responses:
    BadSheet:
      description: "Nothing was taken. `invalid_rows` lists each bad row in `rows`; `roster_too_large`, or a code that starts with `sheet_`, is about the whole file."
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    LargeSheet:
      description: "`too_large`, `sheet_too_large`, `sheet_too_many_rows`"
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

paths:
  /api/admin/games/{game_id}/import:
    post:
      operationId: importScores
      summary: Import scores
      description: |
        All or nothing. Columns are `score`, `name` or `user_id`, and optionally `department`, `time_spent`
        and `submitted_at`. A game whose `timing` is `required` needs `time_spent`.
        Rows already imported in this round count once, and unknown departments are added.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/DryRun" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          text/csv: { schema: { type: string }, example: "name,department,score,time_spent\nCy,Legal,72,1:04\n" }
          application/octet-stream: { schema: { type: string, format: binary } }
      responses:
        "200":
          description: The rows are ranked.
          content:
            application/json:
              schema:
                type: object
                required: [imported, duplicates, possible_repeats, players, new_departments, preview]
                properties:
                  imported: { $ref: "#/components/schemas/Count" }
                  duplicates: { type: integer, example: 0 }
                  possible_repeats: { type: integer, description: "Imported rows of a `cumulative` or `latest` game that have no date and equal a row of an earlier sheet.", example: 0 }
                  players: { $ref: "#/components/schemas/Count" }
                  new_departments: { type: array, items: { type: string }, example: [Legal] }
                  preview:
                    type: array
                    maxItems: 20
                    description: How the first rows were understood.
                    items:
                      allOf:
                        - { $ref: "#/components/schemas/Person" }
                        - type: object
                          required: [line, score]
                          properties:
                            line: { type: integer, example: 2 }
                            part: { $ref: "#/components/schemas/Part" }
                            score: { $ref: "#/components/schemas/Score" }
                            time_spent: { $ref: "#/components/schemas/TimeSpent" }
        "400": { $ref: "#/components/responses/BadSheet" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "413": { $ref: "#/components/responses/LargeSheet" }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/games/{game_id}/export:
    get:
      operationId: exportScores
      summary: Export a round
      description: CSV and XLSX hold the true standings, and JSON every attempt, under its player's present id, name and groups. Each imports again to the same table.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: format, in: query, schema: { type: string, enum: [csv, xlsx, json], default: csv }, example: csv }
        - { name: round, in: query, description: The current one unless given., schema: { type: integer, minimum: 1 } }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { name: groups, in: query, description: "The table of that kind of group, in place of the players.", schema: { $ref: "#/components/schemas/GroupKind" } }
      responses:
        "200":
          description: "A file, named by `Content-Disposition`."
          content:
            text/csv: { schema: { type: string } }
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: { schema: { type: string, format: binary } }
            application/json: { schema: { type: array, items: { oneOf: [{ $ref: "#/components/schemas/Attempt" }, { $ref: "#/components/schemas/GroupRow" }] } } }
        "404": { description: "`unknown_game`, `unknown_round`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/games/{game_id}/roster:
    put:
      operationId: setRoster
      summary: Replace the roster
      description: "Gives each person a personal link. Up to 50 other columns are kept for the download. To take scores through those alone, set the game's `submit` to `roster`."
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/DryRun" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          text/csv: { schema: { type: string }, example: "name,department\nAnn,技术部\n" }
          application/octet-stream: { schema: { type: string, format: binary } }
      responses:
        "200": { description: The new roster., content: { application/json: { schema: { $ref: "#/components/schemas/People" } } } }
        "400": { $ref: "#/components/responses/BadSheet" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "413": { $ref: "#/components/responses/LargeSheet" }
        "409": { $ref: "#/components/responses/Changed" }
    patch:
      operationId: addToRoster
      summary: Add people to the roster
      description: Someone who is on it already stays as they are, so a repeat changes nothing.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { $ref: "#/components/parameters/Seen" }]
      requestBody:
        required: true
        content:
          text/csv: { schema: { type: string }, example: "name,department\nBo,技术部\n" }
          application/octet-stream: { schema: { type: string, format: binary } }
      responses:
        "200": { description: The whole roster., content: { application/json: { schema: { $ref: "#/components/schemas/People" } } } }
        "400": { $ref: "#/components/responses/BadSheet" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "413": { $ref: "#/components/responses/LargeSheet" }
        "409": { $ref: "#/components/responses/Changed" }
    get:
      operationId: getRoster
      summary: Read the roster
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Contest" }, { name: format, in: query, schema: { type: string, enum: [json, csv, xlsx], default: json } }]
      responses:
        "200":
          description: "Each person with their link. CSV and XLSX have the roster's other columns too, and upload again unchanged."
          content:
            application/json: { schema: { $ref: "#/components/schemas/People" } }
            text/csv: { schema: { type: string } }
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: { schema: { type: string, format: binary } }
        "404": { $ref: "#/components/responses/UnknownGame" }
