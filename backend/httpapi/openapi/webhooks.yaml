tag:
  name: Webhooks
  description: >-
    A webhook is a URL to which each event is POSTed at least once, signed as Standard Webhooks says. The header
    `webhook-id` is the event's `id`. Any reply other than a 2xx within 10 s is a failure, and the event is sent
    again after 1, 2, 4 s and so on, up to an hour.

components:
  schemas:
    WebhookID: { type: string, example: 06ia4k1tq0m2c8e1f4g7h0jkd3u7m9b5 }
    WebhookTypes:
      type: array
      maxItems: 3
      description: The types of event to send. Empty means all.
      items: { $ref: "#/components/schemas/EventType" }
      example: [round.final]
    WebhookGames:
      type: array
      maxItems: 1000
      description: The games whose events are sent, which need not exist yet. Empty means all.
      items: { $ref: "#/components/schemas/GameID" }
    Webhook:
      type: object
      required: [id, url, types, games, created_at, pending, failing]
      properties:
        id: { $ref: "#/components/schemas/WebhookID" }
        url: { type: string, description: Without its credentials and its query., example: "http://127.0.0.1:9000/ladder" }
        types: { $ref: "#/components/schemas/WebhookTypes" }
        games: { $ref: "#/components/schemas/WebhookGames" }
        created_at: { $ref: "#/components/schemas/Time" }
        pending: { type: integer, description: "How many deliveries it is owed. Beyond 1,000, events wait in the feed and are not counted.", example: 0 }
        failing: { type: integer, description: How many of those failed at their last attempt., example: 0 }
    Delivery:
      type: object
      required: [id, type, status, queued_at, attempts]
      properties:
        id: { type: string, description: "The event's, which is sent as `webhook-id`.", example: 06ia4k1tq0b2v5c8e1f4g7h0jkd3u7m9 }
        type: { type: string, description: "The event's, or `webhook.test`.", example: round.final }
        game_id: { $ref: "#/components/schemas/GameID" }
        status: { $ref: "#/components/schemas/DeliveryStatus" }
        queued_at: { $ref: "#/components/schemas/Time" }
        attempts: { type: integer, example: 1 }
        last_attempt_at: { $ref: "#/components/schemas/Time" }
        http_status: { type: integer, description: "The reply to the last attempt, if there was one.", example: 500 }
        failure:
          type: string
          description: Why the last attempt failed.
          enum: [bad_status, redirect, timeout, unknown_host, no_connection, bad_certificate, bad_reply, event_gone]
          example: bad_status
        next_attempt_at: { $ref: "#/components/schemas/Time" }
    DeliveryStatus:
      type: string
      description: "Only a test, or an event whose game has been deleted, ends as `failed`. Any other stays `pending` until it arrives."
      enum: [pending, delivered, failed]
      example: pending
  parameters:
    Webhook: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/WebhookID" }, example: 06ia4k1tq0m2c8e1f4g7h0jkd3u7m9b5 }
  responses:
    UnknownWebhook: { description: "`unknown_webhook`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    QueuedDelivery: { description: It is sent within about a second., content: { application/json: { schema: { $ref: "#/components/schemas/Delivery" } } } }

paths:
  /api/admin/webhooks:
    post:
      operationId: addWebhook
      summary: Add a webhook
      description: It is sent the events that happen from now on. A server may have 20. The body may be 1 MiB.
      security: [{ adminToken: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              properties:
                url: { type: string, maxLength: 2000, description: "`http` or `https`. A user and a password in it are sent as Basic authentication." }
                types: { $ref: "#/components/schemas/WebhookTypes" }
                games: { $ref: "#/components/schemas/WebhookGames" }
            example: { url: "http://127.0.0.1:9000/ladder", types: [round.final] }
      responses:
        "201":
          description: The only reply that has the secret.
          content:
            application/json:
              schema:
                type: object
                required: [id, secret]
                properties:
                  id: { $ref: "#/components/schemas/WebhookID" }
                  secret: { type: string, description: Give it to a Standard Webhooks library as it is., example: whsec_ZXhhbXBsZSBvbmx5 }
        "409": { description: "`too_many_webhooks`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    get:
      operationId: listWebhooks
      summary: List the webhooks
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: { type: object, required: [webhooks], properties: { webhooks: { type: array, items: { $ref: "#/components/schemas/Webhook" } } } }

  /api/admin/webhooks/{id}:
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook
      description: Its pending deliveries are dropped.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Webhook" }]
      responses:
        "200":
          description: It is gone.
          content:
            application/json:
              schema:
                type: object
                required: [id, deleted]
                properties: { id: { $ref: "#/components/schemas/WebhookID" }, deleted: { type: boolean, example: true } }
        "404": { $ref: "#/components/responses/UnknownWebhook" }

  /api/admin/webhooks/{id}/test:
    post:
      operationId: testWebhook
      summary: Send a test
      description: "The body that is sent is `{id, type, at}`, with the type `webhook.test`. It is tried once. While a test is pending, the reply is that one."
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Webhook" }]
      responses:
        "202": { $ref: "#/components/responses/QueuedDelivery" }
        "404": { $ref: "#/components/responses/UnknownWebhook" }

  /api/admin/webhooks/{id}/retry:
    post:
      operationId: retryWebhook
      summary: Try all pending deliveries now
      description: This ends their back-off, once a receiver has been repaired.
      security: [{ adminToken: [] }]
      parameters: [{ $ref: "#/components/parameters/Webhook" }]
      responses:
        "202": { description: The webhook., content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } } }
        "404": { $ref: "#/components/responses/UnknownWebhook" }

  /api/admin/webhooks/{id}/deliveries:
    get:
      operationId: listDeliveries
      summary: List a webhook's deliveries
      description: It has those that are pending, and the last 200 that have finished.
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Webhook" }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/DeliveryStatus" } }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema:
                type: object
                required: [deliveries, total]
                properties:
                  deliveries: { type: array, items: { $ref: "#/components/schemas/Delivery" } }
                  total: { $ref: "#/components/schemas/Count" }
        "404": { $ref: "#/components/responses/UnknownWebhook" }

  /api/admin/webhooks/{id}/deliveries/{event_id}/resend:
    post:
      operationId: resendDelivery
      summary: Send a delivery again
      description: "It keeps its `webhook-id`, whatever its status was."
      security: [{ adminToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Webhook" }
        - { name: event_id, in: path, required: true, schema: { type: string }, example: 06ia4k1tq0b2v5c8e1f4g7h0jkd3u7m9 }
      responses:
        "202": { $ref: "#/components/responses/QueuedDelivery" }
        "404": { description: "`unknown_webhook`, `unknown_delivery`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
