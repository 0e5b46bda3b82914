tag: { name: Server, description: "What this instance is, and how it is doing." }

components:
  schemas:
    Figure: { type: number, example: 0.4 }

  responses:
    Healthy:
      description: It is.
      content: { application/json: { schema: { type: object, required: [status], properties: { status: { type: string, enum: [ok] } } } } }

paths:
  /healthz:
    get: { operationId: checkHealth, summary: Ask if the server is running, security: [], responses: { "200": { $ref: "#/components/responses/Healthy" } } }

  /readyz:
    get: { operationId: checkReadiness, summary: Ask if boards can be served, security: [], responses: { "200": { $ref: "#/components/responses/Healthy" } } }

  /api/capabilities:
    get:
      operationId: getCapabilities
      summary: Read the stage and capabilities
      security: []
      responses:
        "200":
          description: Test for a capability, not for a stage.
          content:
            application/json:
              schema:
                type: object
                required: [stage, capabilities, signup, company_sign_in, now]
                properties:
                  stage: { type: string, example: v2 }
                  capabilities:
                    type: array
                    items: { type: string, enum: [offline, scores, organiser, live, metrics, games, periods, users, cluster, shards, regions, tiers, friends, anticheat, company_sign_in] }
                    example: [scores, organiser]
                  signup: { type: boolean, description: "Whether anyone may sign up: from v4, unless `auth.signup` is off or staff sign in.", example: false }
                  company_sign_in: { type: boolean, description: "Whether staff can sign in with a work account, at `/auth/sign-in`.", example: false }
                  now: { type: string, format: date-time, description: "The server's clock." }

  /api/openapi.json:
    get:
      operationId: getOpenAPI
      summary: Read this document
      security: []
      responses:
        "200":
          description: OpenAPI 3 for the operations that the running stage has.
          content: { application/json: { schema: { type: object, additionalProperties: true, example: { openapi: 3.0.3 } } } }

  /api/admin/performance:
    get:
      operationId: getPerformance
      summary: Read the load
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: This instance's figures. Rates and means are over the last five seconds.
          content:
            application/json:
              schema:
                type: object
                required: [submissions_per_second, write_queue_length, redis_latency_ms, sse_connections]
                properties:
                  submissions_per_second: { $ref: "#/components/schemas/Figure" }
                  write_queue_length: { type: integer, description: Scores on their way to PostgreSQL., example: 0 }
                  flushes_per_second: { $ref: "#/components/schemas/Figure" }
                  flush_size: { type: number, description: Records in a batch written to the log., example: 1 }
                  flush_latency_ms: { $ref: "#/components/schemas/Figure" }
                  copy_size: { type: number, description: Records in a copy from the journal to PostgreSQL., example: 1 }
                  redis_latency_ms: { $ref: "#/components/schemas/Figure" }
                  redis_batch_size: { type: number, example: 1 }
                  pubsub_latency_ms: { $ref: "#/components/schemas/Figure" }
                  sse_connections: { $ref: "#/components/schemas/Count" }
                  sse_groups:
                    type: array
                    description: The boards being watched.
                    items:
                      type: object
                      properties:
                        game_id: { $ref: "#/components/schemas/GameID" }
                        dimension: { $ref: "#/components/schemas/Dimension" }
                        watchers: { $ref: "#/components/schemas/Count" }
                  deliveries_per_second: { $ref: "#/components/schemas/Figure" }
                  dropped_messages: { type: integer, description: That slow watchers were spared., example: 0 }
                  refused_connections: { type: integer, description: Streams turned away at the cap., example: 0 }

  /metrics:
    get:
      operationId: getMetrics
      summary: Scrape the metrics
      security: [{ adminToken: [] }]
      responses:
        "200": { description: Prometheus's text format., content: { text/plain: { schema: { type: string } } } }

  /api/admin/internals:
    get:
      operationId: getInternals
      summary: Look inside the stores
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: What the "under the hood" page draws. Its fields differ by stage, and may change.
          content: { application/json: { schema: { type: object, additionalProperties: true, example: { submissions: 40, appends: 12 } } } }

  /api/admin/pprof/{profile}:
    get:
      operationId: getRuntimeProfile
      summary: Profile this instance
      security: [{ adminToken: [] }]
      parameters:
        - name: profile
          in: path
          required: true
          description: "`profile` is the use of the CPU."
          schema: { type: string, enum: [profile, heap, allocs, goroutine, trace] }
          example: heap
        - name: seconds
          in: query
          description: How long to watch. Without it, `profile` takes 30 seconds, `trace` takes one, and the others answer at once.
          schema: { type: integer, minimum: 1, maximum: 300 }
      responses:
        "200":
          description: A file for `go tool pprof`, or for `go tool trace`.
          content: { application/octet-stream: { schema: { type: string, format: binary } } }
        "409": { description: "`profiling`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
