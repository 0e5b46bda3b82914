tag: { name: Regions and tiers, description: "On a region's or a tier's board, `rank` and `total` are that board's own." }

components:
  schemas:
    RegionID: { type: string, example: shanghai }

  responses:
    UnknownTier:
      description: "`unknown_game`, `unknown_region`, `unknown_tier`"
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }

paths:
  /api/regions:
    get:
      operationId: listRegions
      summary: List the regions
      security: []
      responses:
        "200":
          description: The configured regions.
          content:
            application/json:
              schema:
                type: object
                required: [ids, cold, own_map]
                properties:
                  ids: { type: array, items: { $ref: "#/components/schemas/RegionID" } }
                  cold:
                    type: array
                    items: { $ref: "#/components/schemas/RegionID" }
                    description: Those whose boards are filtered when they are asked for.
                    example: [tibet]
                  own_map: { type: boolean, description: Whether the operator supplied a map., example: false }

  /api/regions/map:
    get:
      operationId: getRegionMap
      summary: Read the operator's map
      security: []
      responses:
        "200":
          description: "GeoJSON whose features have a region's `properties.id` and `properties.name`."
          content: { application/json: { schema: { type: object, additionalProperties: true, example: { type: FeatureCollection, features: [] } } } }
        "404": { description: "`not_found`: `regions.map_file` is not set.", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }

  /api/games/{game_id}/leaderboard/region/{region_id}:
    get:
      operationId: getRegionBoard
      summary: Read a region's board
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { name: region_id, in: path, required: true, schema: { $ref: "#/components/schemas/RegionID" }, example: shanghai }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses: { "200": { $ref: "#/components/responses/Board" }, "404": { $ref: "#/components/responses/UnknownBoard" } }

  /api/games/{game_id}/leaderboard/regions:
    get:
      operationId: listRegionLeaders
      summary: Read each region's leader
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - name: order
          in: query
          description: "`rank` lists the regions best first, with the vacant ones last. Without it they come as `/api/regions` lists them."
          schema: { type: string, enum: [rank] }
      responses:
        "200":
          description: Every region, with a null leader where nobody is ranked.
          content:
            application/json:
              schema:
                allOf:
                  - type: object
                    required: [regions]
                    properties:
                      regions:
                        type: array
                        items:
                          type: object
                          required: [region_id, total, leader]
                          properties:
                            region_id: { $ref: "#/components/schemas/RegionID" }
                            rank: { type: integer, minimum: 1, description: Its leader's place among the regions' leaders. A vacant region has none., example: 1 }
                            total: { $ref: "#/components/schemas/Total" }
                            leader: { allOf: [{ $ref: "#/components/schemas/Entry" }], nullable: true }
                            as_of: { $ref: "#/components/schemas/AsOf" }
                  - { $ref: "#/components/schemas/Period" }
        "404": { $ref: "#/components/responses/UnknownGame" }

  /api/games/{game_id}/leaderboard/tiers:
    get:
      operationId: listTiers
      summary: Count the players in each tier
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
      responses:
        "200":
          description: "The tiers, best first. `total` also counts players who are in none."
          content:
            application/json:
              schema:
                allOf:
                  - type: object
                    required: [tiers, total]
                    properties:
                      tiers:
                        type: array
                        items:
                          allOf:
                            - { $ref: "#/components/schemas/Tier" }
                            - { type: object, required: [count], properties: { count: { $ref: "#/components/schemas/Count" } } }
                      total: { $ref: "#/components/schemas/Total" }
                  - { $ref: "#/components/schemas/Period" }
        "404": { $ref: "#/components/responses/UnknownBoard" }

  /api/games/{game_id}/leaderboard/tier/{tier}:
    get:
      operationId: getTierBoard
      summary: Read a tier's board
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { name: tier, in: path, required: true, schema: { type: string }, example: gold }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses: { "200": { $ref: "#/components/responses/Board" }, "404": { $ref: "#/components/responses/UnknownTier" } }

  /api/games/{game_id}/leaderboard/composite:
    get:
      operationId: getCompositeBoard
      summary: Combine a period, region and tier
      security: []
      parameters:
        - { $ref: "#/components/parameters/Game" }
        - { $ref: "#/components/parameters/Dimension" }
        - { $ref: "#/components/parameters/Date" }
        - { $ref: "#/components/parameters/Period" }
        - { $ref: "#/components/parameters/Round" }
        - { $ref: "#/components/parameters/InDepartment" }
        - { $ref: "#/components/parameters/InTeam" }
        - { $ref: "#/components/parameters/Region" }
        - { name: tier, in: query, schema: { type: string } }
        - { $ref: "#/components/parameters/Top" }
        - { $ref: "#/components/parameters/Offset" }
      responses: { "200": { $ref: "#/components/responses/Board" }, "404": { $ref: "#/components/responses/UnknownTier" } }

  /api/admin/regions/use:
    get:
      operationId: getRegionUse
      summary: Count reads of regional boards
      security: [{ adminToken: [] }]
      responses:
        "200":
          description: How this instance answered them.
          content:
            application/json:
              schema:
                type: object
                required: [boards]
                properties:
                  boards:
                    type: array
                    items:
                      type: object
                      required: [region_id, dimension, kept, hits, misses]
                      properties:
                        region_id: { $ref: "#/components/schemas/RegionID" }
                        dimension: { $ref: "#/components/schemas/Dimension" }
                        kept: { type: integer, description: From a board that is kept on every write., example: 120 }
                        hits: { type: integer, description: From a filtered board in the cache that needed no scan., example: 0 }
                        misses: { type: integer, description: By a scan of the game's players., example: 0 }
