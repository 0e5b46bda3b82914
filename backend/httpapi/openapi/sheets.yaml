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
    Reading:
      type: object
      description: How the file was read. The parameters of the same names change it.
      properties:
        format: { type: string, enum: [csv, xlsx, json], example: csv }
        encoding: { type: string, example: utf-8 }
        sheet: { type: string, description: The worksheet that was read. }
        sheets: { type: array, items: { type: string }, description: All of the workbook's., example: [] }
        header_row: { type: integer, example: 1 }
        headers: { type: array, items: { type: string }, description: "A blank or repeated one is called by its column's number, as `#3`.", example: [name, score] }
        columns:
          type: array
          items: { type: object, required: [field, header], properties: { field: { type: string, example: score }, header: { type: string, example: score } } }
        ignored: { type: array, items: { type: string }, description: The headers of the columns that are not read., example: [] }
        undecided: { type: array, items: { type: string }, description: "In a refusal, the headers of the columns that it asks about." }
        undecided_fields: { type: array, items: { type: string }, description: The field that each of those could hold. }
        dates: { type: string, enum: [dmy, mdy], description: Present where the order matters. }
        timezone: { type: string, example: Asia/Shanghai }
        first_rows:
          type: array
          items: { type: object, required: [line, cells], properties: { line: { type: integer, example: 2 }, cells: { type: array, items: { type: string }, example: [Cy, "72"] } } }
        left_out:
          type: array
          description: Rows that sum up the others, and attempts that were not handed in.
          items: { type: object, required: [line, text], properties: { line: { type: integer, example: 9 }, text: { type: string, example: Average } } }
    ImportedPlayer:
      allOf:
        - { $ref: "#/components/schemas/Person" }
        - type: object
          properties:
            score: { $ref: "#/components/schemas/Score" }
            time_spent: { $ref: "#/components/schemas/TimeSpent" }
    UploadedRoster:
      allOf: [{ $ref: "#/components/schemas/People" }, { $ref: "#/components/schemas/Reading" }]

  parameters:
    Sheet: { name: sheet, in: query, description: The name of the worksheet., schema: { type: string } }
    Encoding: { name: encoding, in: query, description: "A WHATWG label, such as `euc-kr`. Unicode needs none, nor does GBK with known Chinese headers.", schema: { type: string } }
    HeaderRow: { name: header_row, in: query, schema: { type: integer, minimum: 1 } }
    Column:
      name: column
      in: query
      description: "`FIELD:HEADER` says which column holds a field. Two for `name` are joined, `part:HEADER` makes a column the score of that part, and `FIELD:` ignores the field."
      schema: { type: array, items: { type: string } }
    Dates: { name: dates, in: query, description: "The order of a date such as 12/4/2026.", schema: { type: string, enum: [dmy, mdy] } }
    SheetZone: { name: timezone, in: query, description: The zone of the times that name none. The game's unless given., schema: { type: string } }
    DryRun: { name: dry_run, in: query, description: "Report what would happen, and change nothing.", schema: { type: boolean, default: false } }

  responses:
    BadSheet:
      description: "Nothing was taken. `invalid_rows` lists each bad row in `rows`; `roster_too_large`, or a code that starts with `sheet_`, is about the whole file. Where a choice is needed, `field` names its parameter. `reading` says how far the file was read."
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
        All or nothing. Columns are `score`, `name` or `user_id`, and optionally `department`, `team`, `part`,
        `time_spent` and `submitted_at`. Rows already imported in this round count once, and unknown departments are added.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Sheet" }
        - { $ref: "#/components/parameters/Encoding" }
        - { $ref: "#/components/parameters/HeaderRow" }
        - { $ref: "#/components/parameters/Column" }
        - { $ref: "#/components/parameters/Dates" }
        - { $ref: "#/components/parameters/SheetZone" }
        - { name: mode, in: query, description: "`replace` makes the round's table equal to the sheet. With none it adds, but answers `import_mode` where that could count a total twice.", schema: { type: string, enum: [add, replace] } }
        - { name: all_time, in: query, description: Rows that have no date count on the all-time board only., schema: { type: boolean, default: false } }
        - { $ref: "#/components/parameters/DryRun" }
        - { $ref: "#/components/parameters/Seen" }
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
                allOf:
                  - type: object
                    required: [id, mode, has_changes, already_imported, imported, undated, corrected, duplicates, possible_repeats, players, new_departments, preview, counts, changes]
                    properties:
                      id: { $ref: "#/components/schemas/ChangeID" }
                      mode: { type: string, enum: [add, replace], example: add }
                      has_changes: { type: boolean, description: "If false, nothing is stored.", example: true }
                      already_imported: { type: boolean, description: "This very file was imported before, and `id` is that import's.", example: false }
                      imported: { type: integer, description: Rows that are new scores., example: 1 }
                      undated: { type: integer, description: Those of them that have no date., example: 1 }
                      corrected: { type: integer, description: Rows that change a score in place., example: 0 }
                      duplicates: { type: integer, description: Rows whose scores the round has., example: 0 }
                      possible_repeats: { type: integer, description: "Imported rows of a `cumulative` or `latest` game that have no date and equal a row of an earlier sheet.", example: 0 }
                      players: { $ref: "#/components/schemas/Count" }
                      new_departments: { type: array, items: { type: string }, example: [Legal] }
                      preview:
                        type: array
                        maxItems: 20
                        description: How the first rows were understood.
                        items:
                          allOf:
                            - { $ref: "#/components/schemas/ImportedPlayer" }
                            - { type: object, required: [line, score], properties: { line: { type: integer, example: 2 }, part: { $ref: "#/components/schemas/Part" } } }
                      counts: { type: object, additionalProperties: { type: integer }, description: How many players there are of each kind of change., example: { new: 1 } }
                      changes:
                        type: array
                        description: The first 100 players of each kind, as the import leaves them.
                        items:
                          allOf:
                            - { $ref: "#/components/schemas/ImportedPlayer" }
                            - type: object
                              required: [kind, lines]
                              properties:
                                kind:
                                  type: string
                                  enum: [new, changed, attempt, removed, merged, not_on_roster, hidden, voided, edited]
                                  description: "`attempt` changes their scores but not their entry. `merged` takes rows that could be several people as one. `hidden` and `voided` stay so. `edited` rows of a JSON export need `mode=replace`."
                                  example: new
                                lines: { type: array, items: { type: integer }, example: [2] }
                                was: { $ref: "#/components/schemas/ImportedPlayer" }
                                names: { type: array, items: { type: string }, description: As the rows of a merged player spell them. }
                  - { $ref: "#/components/schemas/Reading" }
        "400": { $ref: "#/components/responses/BadSheet" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "413": { $ref: "#/components/responses/LargeSheet" }
        "409": { $ref: "#/components/responses/Changed" }

  /api/admin/imports/{id}:
    delete:
      operationId: undoImport
      summary: Undo an import
      description: Takes back all that the import did. What has been changed again since stays. A repeat changes nothing.
      security: [{ adminToken: [] }]
      parameters:
        - { name: id, in: path, required: true, description: "The import's `id`.", schema: { $ref: "#/components/schemas/ChangeID" }, example: 06ia4k1tq0kd3u7m9b2v5c8e1f4g7h0k }
        - { $ref: "#/components/parameters/Seen" }
      responses:
        "200": { $ref: "#/components/responses/Undone" }
        "404": { description: "`unknown_change`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "409": { description: "`cannot_undo`: a later replacement must be undone first; `past_round`, `importing`, `changed`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/admin/games/{game_id}/export:
    get:
      operationId: exportScores
      summary: Export a round
      description: CSV and XLSX hold the true standings, and JSON every attempt, under its player's present id, name and groups. Each imports again to the same table.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { name: format, in: query, schema: { type: string, enum: [csv, xlsx, json], default: csv }, example: csv }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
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
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Sheet" }
        - { $ref: "#/components/parameters/Encoding" }
        - { $ref: "#/components/parameters/HeaderRow" }
        - { $ref: "#/components/parameters/Column" }
        - { $ref: "#/components/parameters/Dates" }
        - { $ref: "#/components/parameters/SheetZone" }
        - { $ref: "#/components/parameters/DryRun" }
        - { $ref: "#/components/parameters/Seen" }
      requestBody:
        required: true
        content:
          text/csv: { schema: { type: string }, example: "name,department\nAnn,技术部\n" }
          application/octet-stream: { schema: { type: string, format: binary } }
      responses:
        "200": { description: The new roster., content: { application/json: { schema: { $ref: "#/components/schemas/UploadedRoster" } } } }
        "400": { $ref: "#/components/responses/BadSheet" }
        "404": { $ref: "#/components/responses/UnknownGame" }
        "413": { $ref: "#/components/responses/LargeSheet" }
        "409": { $ref: "#/components/responses/Changed" }
    patch:
      operationId: addToRoster
      summary: Add people to the roster
      description: Someone who is on it already stays as they are, so a repeat changes nothing.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Contest" }
        - { $ref: "#/components/parameters/Sheet" }
        - { $ref: "#/components/parameters/Encoding" }
        - { $ref: "#/components/parameters/HeaderRow" }
        - { $ref: "#/components/parameters/Column" }
        - { $ref: "#/components/parameters/Dates" }
        - { $ref: "#/components/parameters/SheetZone" }
        - { $ref: "#/components/parameters/Seen" }
      requestBody:
        required: true
        content:
          text/csv: { schema: { type: string }, example: "name,department\nBo,技术部\n" }
          application/octet-stream: { schema: { type: string, format: binary } }
      responses:
        "200": { description: The whole roster., content: { application/json: { schema: { $ref: "#/components/schemas/UploadedRoster" } } } }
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
