tag: { name: Recovery, description: "A recovery code signs its user in on any device, after their token has expired or the signing key has been rotated." }

components:
  schemas:
    RecoveryCode: { type: string, description: A secret. The server keeps only its hash., example: 7KQ0-M1XW-B3ZD-H6NP-RT5V }
    SignInLink: { type: string, description: "The same secret, as a link to the site.", example: "https://scores.example.com/#recovery=7KQ0-M1XW-B3ZD-H6NP-RT5V" }
    SignedIn:
      allOf:
        - { $ref: "#/components/schemas/Token" }
        - type: object
          properties:
            recovery_code: { $ref: "#/components/schemas/RecoveryCode" }
            sign_in_link: { $ref: "#/components/schemas/SignInLink" }

paths:
  /api/users/{user_id}/recovery-code:
    post:
      operationId: replaceRecoveryCode
      summary: Make or replace a recovery code
      description: >-
        The earlier code and link stop working, and tokens stay good. This takes the player's own token if it is
        not limited to some games, the server key or an admin's credential. A named server key is refused.
      security: [{ playerToken: [] }, { serverKey: [] }, { adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/User" }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                keep_existing: { type: boolean, description: "Refuse if the user has a code, unless a request with the same `request_id` made it." }
                request_id: { type: string, maxLength: 64, description: "Any random text, to be sent again if the reply is lost." }
            example: { keep_existing: false }
      responses:
        "200":
          description: The new code, which cannot be read again.
          content:
            application/json:
              schema:
                type: object
                required: [user_id, recovery_code, sign_in_link]
                properties:
                  user_id: { $ref: "#/components/schemas/UserID" }
                  recovery_code: { $ref: "#/components/schemas/RecoveryCode" }
                  sign_in_link: { $ref: "#/components/schemas/SignInLink" }
        "404": { $ref: "#/components/responses/UnknownUser" }
        "409": { description: "`has_recovery_code`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/recover:
    post:
      operationId: recoverAccount
      summary: Exchange a recovery code for a token
      description: The code stays good. Its case, the width of its characters and what is between them do not matter.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [recovery_code], properties: { recovery_code: { $ref: "#/components/schemas/RecoveryCode" } } }
            example: { recovery_code: 7KQ0-M1XW-B3ZD-H6NP-RT5V }
      responses:
        "200": { description: "A new token, with the code as it is written and its link.", content: { application/json: { schema: { $ref: "#/components/schemas/SignedIn" } } } }
        "401": { description: "`wrong_recovery_code`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
