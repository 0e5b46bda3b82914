tag:
  name: Quiz
  description: The built-in game finds a player by name and department, unless an id says who. Case, width and spacing in a name do not matter. It takes any rules. At first it keeps a player's best whole score from 0 to 100, and needs a time with each.

components:
  schemas:
    Departments:
      type: array
      description: "The table of departments, by the quiz's `group_score`."
      items:
        allOf:
          - { $ref: "#/components/schemas/GroupRow" }
          - type: object
            required: [participants, average]
            properties:
              participants: { $ref: "#/components/schemas/Count" }
              average: { type: number, description: "Of all the members, rounded to two more decimals than a score has.", example: 77.5 }
    QuizStanding:
      allOf:
        - { $ref: "#/components/schemas/Standing" }
        - type: object
          required: [department_rank, department_total]
          properties: { department_rank: { type: integer, example: 1 }, department_total: { $ref: "#/components/schemas/Count" } }

  parameters:
    Name: { name: name, in: query, description: "Required, unless `user_id` is given.", schema: { $ref: "#/components/schemas/Name" }, example: Ann }
    Department: { name: department, in: query, description: "The player's. Needed only to tell namesakes apart.", schema: { $ref: "#/components/schemas/Department" }, example: 技术部 }
    QuizPlayer: { name: user_id, in: query, description: "In place of `name` and `department`.", schema: { $ref: "#/components/schemas/UserID" } }

  responses:
    Ambiguous:
      description: "`ambiguous_player`: the name fits several players. Send what `field` names too, which is `department` or `user_id`."
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

paths:
  /api/scores:
    post:
      operationId: submitQuizScore
      summary: Submit a quiz score
      description: "Waits up to 5 s for the rank. It needs no credential while the quiz's `submit` is `open`, as it is at first."
      security: [{}, { invitation: [] }, { playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [score]
              properties:
                name: { type: string, maxLength: 128, description: "Required, unless a personal link says who." }
                department: { type: string, maxLength: 64, description: "One of the quiz's `departments`, if it lists any." }
                user_id: { type: string, maxLength: 128, description: "Says which of several namesakes this is, after `ambiguous_player`." }
                team: { $ref: "#/components/schemas/Team" }
                part: { $ref: "#/components/schemas/Part" }
                score: { $ref: "#/components/schemas/SentScore" }
                time_spent: { type: number, minimum: 0.001, description: "Seconds, to the millisecond. Less wins a tie. Required while the quiz's `timing` is `required`." }
                submission_id: { $ref: "#/components/schemas/SubmissionID" }
                metadata: { $ref: "#/components/schemas/Metadata" }
                summary: { $ref: "#/components/schemas/Summary" }
            example: { name: Ann, department: 技术部, score: 95, time_spent: 41.5 }
      responses:
        "200": { $ref: "#/components/responses/Ranked" }
        "202": { $ref: "#/components/responses/Accepted" }
        "401": { $ref: "#/components/responses/NotAdmitted" }
        "403":
          description: "`forbidden`: a player token, where the quiz is not open."
          content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
        "409": { $ref: "#/components/responses/NotTaking" }

  /api/leaderboard:
    get:
      operationId: getQuizBoard
      summary: Read the quiz's board
      security: []
      parameters:
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
      responses:
        "200":
          description: The board, and the table of departments.
          content:
            application/json:
              schema:
                allOf:
                  - { $ref: "#/components/schemas/Board" }
                  - { type: object, required: [departments], properties: { departments: { $ref: "#/components/schemas/Departments" } } }

  /api/leaderboard/me:
    get:
      operationId: getQuizStanding
      summary: Read a quiz player's standing
      security: []
      parameters: [{ $ref: "#/components/parameters/Name" }, { $ref: "#/components/parameters/Department" }, { $ref: "#/components/parameters/QuizPlayer" }, { $ref: "#/components/parameters/Round" }]
      responses:
        "200":
          description: Their place overall and in their department.
          content: { application/json: { schema: { $ref: "#/components/schemas/QuizStanding" } } }
        "404": { description: "`not_ranked`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
        "409": { $ref: "#/components/responses/Ambiguous" }

  /api/leaderboard/player:
    get:
      operationId: getQuizPlayer
      summary: Find a quiz player's id
      security: []
      parameters: [{ $ref: "#/components/parameters/Name" }, { $ref: "#/components/parameters/Department" }]
      responses:
        "200":
          description: The id that this name and department play under, whether or not they have a score.
          content:
            application/json:
              schema: { type: object, required: [user_id], properties: { user_id: { type: string } } }
        "409": { $ref: "#/components/responses/Ambiguous" }

  /api/stats:
    get:
      operationId: getQuizStats
      summary: Read the quiz's statistics
      security: []
      responses:
        "200":
          description: Figures over each player's entry, not over every attempt. They are null while nobody is ranked. The average and the median are rounded to two more decimals than a score has.
          content:
            application/json:
              schema:
                type: object
                required: [participants, average, median, highest, lowest, departments]
                properties:
                  participants: { $ref: "#/components/schemas/Count" }
                  average: { type: number, nullable: true, example: 77.5 }
                  median: { type: number, nullable: true, example: 75 }
                  highest: { type: number, nullable: true, description: "The greatest score, whatever the `order`.", example: 95 }
                  lowest: { type: number, nullable: true, example: 60 }
                  departments: { $ref: "#/components/schemas/Departments" }
