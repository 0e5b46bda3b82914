tag: { name: Regions and tiers, description: "On a region's or a tier's board, `rank` and `total` are that board's own." }

values:
  - &regionID { type: string, example: shanghai }

responses:
  UnknownTier: &unknownTier { description: "`unknown_game`, `unknown_region`, `unknown_tier`", content: *error }

paths:
  /api/regions:
    get:
      operationId: listRegions
      summary: List the regions
      security: *anyone
      responses:
        "200":
          description: The configured regions.
          content:
            application/json:
              schema:
                type: object
                required: [ids, cold, own_map]
                properties:
                  ids: { type: array, items: *regionID }
                  cold: { type: array, items: *regionID, description: Those whose boards are filtered when they are asked for., example: [tibet] }
                  own_map: { type: boolean, description: Whether the operator supplied a map., example: false }

  /api/regions/map:
    get:
      operationId: getRegionMap
      summary: Read the operator's map
      security: *anyone
      responses:
        "200":
          description: "GeoJSON whose features have a region's `properties.id` and `properties.name`."
          content: { application/json: { schema: { type: object, additionalProperties: true, example: { type: FeatureCollection, features: [] } } } }
        "404": { description: "`not_found`: `regions.map_file` is not set.", content: *error }

  /api/games/{game_id}/leaderboard/region/{region_id}:
    get:
      operationId: getRegionBoard
      summary: Read a region's board
      security: *anyone
      parameters: [*game, { name: region_id, in: path, required: true, schema: *regionID, example: shanghai }, *dimension, *date, *top, *offset]
      responses: { "200": *board, "404": *unknownBoard }

  /api/games/{game_id}/leaderboard/regions:
    get:
      operationId: listRegionLeaders
      summary: Read each region's leader
      security: *anyone
      parameters: [*game, *dimension, *date]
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
                        items: { type: object, required: [region_id, total, leader], properties: { region_id: *regionID, total: *total, leader: *leader, as_of: *asOf } }
                  - *Period
        "404": *unknownGame

  /api/games/{game_id}/leaderboard/tiers:
    get:
      operationId: listTiers
      summary: Count the players in each tier
      security: *anyone
      parameters: [*game, *dimension, *date, *region]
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
                      tiers: { type: array, items: { allOf: [*Tier, { type: object, required: [count], properties: { count: *count } }] } }
                      total: *total
                  - *Period
        "404": *unknownBoard

  /api/games/{game_id}/leaderboard/tier/{tier}:
    get:
      operationId: getTierBoard
      summary: Read a tier's board
      security: *anyone
      parameters: [*game, { name: tier, in: path, required: true, schema: { type: string }, example: gold }, *dimension, *date, *region, *top, *offset]
      responses: { "200": *board, "404": *unknownTier }

  /api/games/{game_id}/leaderboard/composite:
    get:
      operationId: getCompositeBoard
      summary: Combine a period, region and tier
      security: *anyone
      parameters: [*game, *dimension, *date, *region, { name: tier, in: query, schema: { type: string } }, *top, *offset]
      responses: { "200": *board, "404": *unknownTier }

  /api/admin/regions/use:
    get:
      operationId: getRegionUse
      summary: Count reads of regional boards
      security: *admin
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
                        region_id: *regionID
                        dimension: *Dimension
                        kept: { type: integer, description: From a board that is kept on every write., example: 120 }
                        hits: { type: integer, description: From a filtered board in the cache., example: 0 }
                        misses: { type: integer, description: By filtering the global board., example: 0 }
