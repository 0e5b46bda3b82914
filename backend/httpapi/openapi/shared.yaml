# The start of the OpenAPI document, and the components that several subjects use. Each other file has
# one tag, its operations, and any components of its own. ../openapi.go merges the files, so a $ref
# may name a component from any of them. It keeps the operations that the running stage has, and adds
# the refusals that no operation need spell out.

openapi: 3.0.3
info:
  title: Ladder
  description: |
    Requests and replies are JSON in UTF-8, and times are RFC 3339. A request may hold only the fields
    and query parameters listed here, though parameters that start with `_` or `utm_` are ignored. A reply
    may gain fields, so ignore those that you do not know.

    Credentials go in `Authorization: Bearer …`. A credential that is nobody's gets 401 on public
    operations too. A body may be 64 KiB unless its operation says otherwise.

    A refusal is `{"error": {"code", "message", "field"}}`. Act on `code` and show `message`, which is in
    Chinese when `Accept-Language` starts with `zh`. An operation of a later stage answers 404
    `later_stage` and names that stage.

components:
  securitySchemes:
    adminToken:
      { type: http, scheme: bearer, description: "May do everything. It is `auth.admin_token`, or else in the link that `ladder link` prints." }
    namedKey:
      { type: http, scheme: bearer, description: "Made by the admin, with a role and a list of games. It also opens those games when they are private." }
    serverKey:
      { type: http, scheme: bearer, x-capability: users, description: "For a game's own server: acts for any player, and mints their tokens. Never ship it in a client." }
    playerToken:
      { type: http, scheme: bearer, bearerFormat: JWT, x-capability: users, description: "Acts as one player until it expires, after 30 days by default." }
    invitation:
      { type: http, scheme: bearer, description: "The token in a personal link from a roster. Submits as that person, to that game." }

  schemas:
    Time: { type: string, format: date-time, example: "2027-01-15T08:00:00Z" }
    Count: { type: integer, minimum: 0, example: 12 }
    GameID: { type: string, pattern: "^[a-z0-9_-]{1,64}$", example: arcade }
    UserID: { type: string, minLength: 1, maxLength: 128, example: ann }
    Name: { type: string, maxLength: 128, example: Ann }
    Department: { type: string, maxLength: 64, description: "A score that names one moves its player there. It must be one of the game's `departments`, if any are listed.", example: 技术部 }
    Team: { type: string, maxLength: 64, description: A score that names one moves its player there., example: Owls }
    GroupKind: { type: string, enum: [department, team, region], example: department }
    Part: { type: string, maxLength: 64, description: "A part of a cumulative total: a name, or a day such as `2027-01-15`. A later score for it replaces the player's earlier one.", example: Music }
    SentScore:
      description: "Between the game's `min_score` and `max_score`, with at most its `decimals`. Where `score_format` is `time`, it is seconds or text such as `1:23.456`."
      oneOf: [{ type: number }, { type: string }]
      x-go-type: json.Number
      example: 95
    Score: { type: number, description: "Exact, with at most the game's `decimals`. Scaled to a whole number, it is within ±(2^53 − 1).", example: 95 }
    TimeSpent: { type: number, minimum: 0.001, description: "Seconds, to the millisecond. Less wins a tie, and none counts as slowest.", example: 41.5 }
    Metadata: { type: object, additionalProperties: true, description: "Any object of up to 2 KiB. It is public, on the player's entry.", example: { level: 7 } }
    ScoreID: { type: string, description: Unguessable., example: 06ia4k1tq0kd3u7m9b2v5c8e1f4g7h0j }
    Rank: { type: integer, minimum: 1, example: 1 }
    Total: { type: integer, minimum: 0, description: How many players the whole board has., example: 12 }
    Percentile: { type: number, description: "The share of the board ranked behind the player, rounded down to 0.01.", example: 91.66 }
    AsOf: { type: string, format: date-time, description: "When a regional board that is filtered from the global one was last brought up to date. Every read does that." }
    Problem:
      type: object
      required: [code, message, wording]
      properties:
        code: { type: string, description: Stable., example: out_of_range }
        message: { type: string, description: For developers., example: "score must be from 0 to 100, not 120" }
        field: { type: string, description: "The field or parameter at fault, such as `scores[3].score`.", example: score }
        line: { type: integer, description: Of an uploaded file. }
        wording:
          allOf: [{ $ref: "#/components/schemas/Phrase" }]
          description: The error as a sentence for people.
          example: { en: "Score must be from 0 to 100, not 120.", zh: 分数必须在 0 到 100 之间，而不是 120。 }
        labelled:
          allOf: [{ $ref: "#/components/schemas/Phrase" }]
          description: "The same sentence, if it names the field, with `{label}` where a form puts its own label."
          example: { en: "“{label}” must be from 0 to 100, not 120.", zh: "“{label}”必须在 0 到 100 之间，而不是 120。" }
    Phrase:
      type: object
      required: [en, zh]
      properties:
        en: { type: string, description: In English. }
        zh: { type: string, description: In Chinese. }
    Error:
      type: object
      required: [error]
      properties:
        error:
          allOf:
            - { $ref: "#/components/schemas/Problem" }
            - properties:
                rows: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Problem" }, description: "With `invalid_rows`, each bad row. When many games are registered, each item at fault." }
                reading: { $ref: "#/components/schemas/Reading" }
    Dimension: { type: string, enum: [daily, weekly, monthly, season, alltime], example: alltime }
    Period:
      type: object
      required: [round, dimension, period, resets_at, final, revision, finalising]
      properties:
        round: { type: integer, minimum: 1, example: 1 }
        dimension: { $ref: "#/components/schemas/Dimension" }
        period: { type: string, description: "`2027-01-15`, `2027-W02`, `2027-01`, a season's number or `alltime`.", example: alltime }
        starts_at: { type: string, format: date-time, description: When the period begins. All time has none. }
        resets_at: { type: string, format: date-time, nullable: true, description: When the period ends. Null for all time., example: null }
        first_day: { $ref: "#/components/schemas/Day" }
        last_day: { $ref: "#/components/schemas/Day" }
        previous_period: { type: string, description: "For `period`. All time and the first season have none." }
        next_period: { type: string, description: "For `period`, once this one has ended." }
        final: { type: boolean, description: "The period or the round has ended, and the table is the one of its latest event. Groups are final only in a past round, since their members can move until then.", example: false }
        revision: { type: integer, minimum: 0, description: "That event's. It is 0 while the table is not final, and for a period in which nobody played.", example: 0 }
        finalising: { type: boolean, description: "It has ended and is not final yet, as when a score awaits a verdict.", example: false }
        as_of: { $ref: "#/components/schemas/AsOf" }
    Day: { type: string, format: date, description: "A period's first or last date, in the game's zone. All time has none." }
    Person:
      type: object
      required: [user_id, name]
      properties:
        user_id: { $ref: "#/components/schemas/UserID" }
        name: { $ref: "#/components/schemas/Name" }
        department: { $ref: "#/components/schemas/Department" }
        team: { $ref: "#/components/schemas/Team" }
        region: { type: string, description: "The registered user's, if they have one." }
    Entry:
      type: object
      required: [rank, user_id, name, score, submitted_at]
      properties:
        rank: { $ref: "#/components/schemas/Rank" }
        user_id: { $ref: "#/components/schemas/UserID" }
        name: { $ref: "#/components/schemas/Name" }
        department: { $ref: "#/components/schemas/Department" }
        team: { $ref: "#/components/schemas/Team" }
        region: { type: string, description: "The player's region, if they have one." }
        score: { $ref: "#/components/schemas/Score" }
        time_spent: { $ref: "#/components/schemas/TimeSpent" }
        submitted_at: { type: string, format: date-time, description: When the score was reached., example: "2027-01-15T08:00:00Z" }
        metadata: { $ref: "#/components/schemas/Metadata" }
        parts: { type: object, additionalProperties: { $ref: "#/components/schemas/Score" }, description: "The player's score in each part, if the game lists 1 to 24 parts and they have any." }
    Entries: { type: array, items: { $ref: "#/components/schemas/Entry" }, description: Best first. Empty past the end of the board. }
    Board:
      allOf:
        - type: object
          required: [entries, total, frozen]
          properties:
            entries: { $ref: "#/components/schemas/Entries" }
            total: { $ref: "#/components/schemas/Total" }
            frozen: { type: boolean, description: Later scores are held back from this board., example: false }
        - { $ref: "#/components/schemas/Period" }
    Standing:
      allOf:
        - { $ref: "#/components/schemas/Entry" }
        - type: object
          required: [offset, total, percentile]
          properties:
            offset: { type: integer, minimum: 0, description: "How many rows of the board come before the player's. Where ties are shared, `rank` does not tell.", example: 0 }
            total: { $ref: "#/components/schemas/Total" }
            percentile: { $ref: "#/components/schemas/Percentile" }
            tier: { type: string, description: "From v6, if the score is in one of the game's tiers." }
            tier_rank: { type: integer }
            tier_total: { type: integer }
        - { $ref: "#/components/schemas/Period" }
    Tier:
      type: object
      required: [name, min_score]
      properties:
        name: { type: string, maxLength: 64, example: gold }
        min_score: { type: number, description: The tier runs from here up to the next one's., example: 90 }
    Podium:
      type: object
      required: [shown, revealed]
      properties:
        shown: { type: boolean, example: false }
        revealed: { type: integer, minimum: 0, maximum: 3, description: "Places are revealed from third to first.", example: 0 }
        groups: { type: string, enum: [department, team, region], description: "The kind of group that stands on the podium, in place of players." }
    Anticheat:
      type: object
      description: How scores are screened at v6. Only the admin is shown more than the first three.
      properties:
        enabled: { type: boolean, description: On by default., example: true }
        max_per_minute: { type: integer, minimum: 0, description: "Submissions by one player; 3 by default, and 0 is no limit.", example: 3 }
        require_summary: { type: boolean, description: "Reject a score that has no `summary`.", example: false }
        min_score: { type: number, nullable: true, description: The least plausible score. }
        max_score: { type: number, nullable: true, description: The greatest plausible score. }
        min_seconds: { type: number, description: "The least plausible `time_spent`; 1 by default." }
        max_seconds: { type: number, description: "The greatest; 0, the default, is no limit." }
        sigmas: { type: number, description: "How many standard deviations better than the player's mean is held; 3 by default, and 0 is off." }
        min_history: { type: integer, minimum: 2, maximum: 20, description: Confirmed scores needed before that applies; 5 by default. }
        sigma_floor: { type: number, description: "The least standard deviation, as a share of the mean; 0.1 by default." }
        min_answer_seconds: { type: number, description: "A quicker answer is instant; 0.6 by default, and 0 is off." }
        min_spread: { type: number, description: "The least deviation of the answer times, as a share of their mean; 0.05 by default, and 0 is off." }
    Settings:
      type: object
      properties:
        game_name: { type: string, maxLength: 128, example: Arcade }
        description: { type: string, maxLength: 1000, example: "" }
        accent: { type: string, pattern: "^(#[0-9a-fA-F]{6})?$", description: "The colour of the game's pages, or empty for Ladder's own.", example: "#e4572e" }
        score_type: { type: string, enum: [highest, latest, cumulative], description: "Keep a player's best attempt (the default), their last, or the sum. Locks with a round's first score.", example: highest }
        order: { type: string, enum: [desc, asc], description: "With `desc`, the default, more is better. Locks with a round's first score.", example: desc }
        ties: { type: string, enum: [earliest, shared], description: "Entries equal in score and time rank 1, 2, 3 (the default) or 1, 1, 3.", example: earliest }
        decimals: { type: integer, minimum: 0, maximum: 6, description: "0 by default. More digits are refused, never rounded. Locks with a round's first score.", example: 0 }
        score_format: { type: string, enum: [number, time], description: "A `time` is seconds, typed and shown as `1:23.456`; replies still have a number. Switching to it sets `decimals` to 3 if they are 0 and not given. Locks with a round's first score.", example: number }
        parts:
          description: "What a `cumulative` game's scores are for: the names on a list, or `days` in its zone. With an empty list a score may name any part or none. Locks with a round's first score, though a list may still grow or be reordered."
          oneOf: [{ type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Part" } }, { type: string, enum: [days] }]
          example: []
        group_score:
          type: object
          description: "How a group's score is made from its members' entries. It is replaced whole, at any time; reads get 503 while the boards are rebuilt."
          properties:
            by: { type: string, enum: [average, sum], description: "`average` by default.", example: average }
            count: { type: integer, minimum: 0, maximum: 100, description: "Only the best so many count; 0 is all. Refused where `partitions` is above 1." }
            min_members: { type: integer, minimum: 0, description: "A group with fewer entries is listed last, unranked." }
        blocked_names:
          type: array
          maxItems: 200
          items: { $ref: "#/components/schemas/Name" }
          description: "Shown only to the admin. Such a name gets 400 `blocked_name` in any round and department; where players go by id, the score counts without the name."
        timing: { type: string, enum: [required, optional, none], description: "Whether a submission has `time_spent`. With `none` it is passed over. The default is `optional`, or `required` for the quiz. Locks with a round's first score.", example: optional }
        min_score: { type: number, nullable: true, description: Of one submission. Send null for no bound., example: 0 }
        max_score: { type: number, nullable: true, description: Of one submission. Send null for no bound., example: 1000000 }
        dimensions:
          type: array
          items: { $ref: "#/components/schemas/Dimension" }
          description: "Daily and weekly by default, and always with `alltime`. Locks with a round's first score."
          example: [daily, weekly, alltime]
        timezone: { type: string, description: "The IANA zone in which periods turn; the server's `timezone` by default, or if empty. Locks with a round's first score.", example: Asia/Shanghai }
        day_starts_at: { type: string, description: "The time in that zone at which days, weeks and months turn; `00:00` by default. Locks with a round's first score.", example: "00:00" }
        week_starts_on: { type: string, enum: [monday, tuesday, wednesday, thursday, friday, saturday, sunday], description: "`monday` by default. Locks with a round's first score.", example: monday }
        season:
          type: object
          nullable: true
          description: "Adds the dimension `season`, whose periods are numbered from 1. Null takes it away. Locks with a round's first score."
          required: [starts_at, every]
          properties:
            starts_at: { $ref: "#/components/schemas/Time" }
            every: { type: string, description: "From `1m` to ten years, in `m`, `h`, `d`, `w` or `mo`. Days and longer follow the wall clock.", example: 6w }
          example: null
        visibility: { type: string, enum: [public, unlisted, private], description: "`unlisted` is left out of lists. `private` is read and played only with a credential for it.", example: public }
        submit: { type: string, enum: [server, player, roster, open], description: "Who may submit besides the server key and the admin: nobody (the default), signed-in players, the roster, or anyone.", example: server }
        max_attempts: { type: integer, nullable: true, minimum: 0, maximum: 1000000, description: For each player in a round. 0 is no cap., example: 0 }
        opens_at: { type: string, format: date-time, nullable: true, example: null }
        closes_at: { type: string, format: date-time, nullable: true, example: null }
        prizes: { type: integer, minimum: 0, maximum: 1000, description: How many places win; 3 by default., example: 3 }
        departments:
          type: array
          maxItems: 5000
          items: { $ref: "#/components/schemas/Department" }
          description: The game's departments. Empty accepts any.
          example: []
        tiers: { type: array, maxItems: 32, items: { $ref: "#/components/schemas/Tier" }, description: "Named bands of scores, served from v6.", example: [] }
        partitions: { type: integer, minimum: 1, maximum: 64, description: How many shards the players are spread over at v6. Locks with a round's first score., example: 1 }
        anticheat: { $ref: "#/components/schemas/Anticheat" }
    Game:
      allOf:
        - { type: object, required: [game_id], properties: { game_id: { $ref: "#/components/schemas/GameID" } } }
        - { $ref: "#/components/schemas/Settings" }
        - type: object
          required: [game_name, score_type, order, ties, decimals, dimensions, timezone, submit, status, frozen, closed, round, podium, created_at]
          properties:
            status: { type: string, enum: [upcoming, open, closed], description: "Takes `closed`, `opens_at` and `closes_at` into account.", example: open }
            frozen: { type: boolean, example: false }
            closed: { type: boolean, example: false }
            round: { type: integer, minimum: 1, example: 1 }
            podium: { $ref: "#/components/schemas/Podium" }
            created_at: { $ref: "#/components/schemas/Time" }
            logo: { type: string, description: "The version of the game's logo, or empty if it has none.", example: "" }
            has_scores: { type: boolean, description: "Only with the admin token. Whether any round has had a score.", example: false }
            rules_locked: { type: boolean, description: "Only with the admin token. Whether this round has a score, which locks its rules.", example: false }
            versions:
              type: object
              additionalProperties: { type: string }
              description: "Only with the admin token, and not in lists. An opaque version, for `seen`, of each setting and state, of each `anticheat.` setting, of the `roster`, and of the `game` itself."
              example: { game: 3k9d0q7m, round: c81vt2ha }
            identify_by: { type: string, enum: [id, name], description: "Players go by `user_id`, or, as in the quiz, by a name within a department.", example: id }

  parameters:
    Game: { name: game_id, in: path, required: true, schema: { $ref: "#/components/schemas/GameID" }, example: arcade }
    Contest:
      name: game_id
      in: path
      required: true
      description: "`quiz`, or from v4 any game."
      schema: { $ref: "#/components/schemas/GameID" }
      example: quiz
    User: { name: user_id, in: path, required: true, description: Percent-encoded., schema: { $ref: "#/components/schemas/UserID" }, example: ann }
    Score:
      name: id
      in: path
      required: true
      description: From a receipt or an attempt.
      schema: { $ref: "#/components/schemas/ScoreID" }
      example: 06ia4k1tq0kd3u7m9b2v5c8e1f4g7h0j
    Top: { name: top, in: query, description: How many entries., schema: { type: integer, minimum: 1, maximum: 1000, default: 50 }, example: 10 }
    Offset: { name: offset, in: query, description: How many entries to skip., schema: { type: integer, minimum: 0, default: 0 } }
    Dimension: { name: dimension, in: query, description: "One that the game has; `alltime` unless given.", schema: { $ref: "#/components/schemas/Dimension" } }
    Date: { name: date, in: query, description: "Any day of the `dimension`'s period, in the game's zone; today unless given. Of several seasons it picks the one in the middle of that day.", schema: { type: string, format: date } }
    Period: { name: period, in: query, description: "A period of the `dimension` by its name, such as `2027-W02` or a season's `3`, in place of `date`.", schema: { type: string } }
    Round: { name: round, in: query, description: "The current one unless given. A past round has its own rules, and its latest period is the one in which it ended.", schema: { type: integer, minimum: 1 } }
    InDepartment: { name: department, in: query, description: "That department's board, with its own ranks and total. A board is of at most one group.", schema: { type: string, maxLength: 64 } }
    InTeam: { name: team, in: query, description: "That team's board, with its own ranks and total. A board is of at most one group.", schema: { type: string, maxLength: 64 } }
    Region: { name: region, in: query, description: "From v6, that region's board in place of the global one.", schema: { type: string } }
    Player:
      name: user_id
      in: query
      description: "Required, unless a player token says who."
      schema: { $ref: "#/components/schemas/UserID" }
      example: ann
    Seen:
      name: seen
      in: query
      description: >-
        What the action depends on, as `part:version` with commas between. If any part has changed, nothing is done
        and the answer is 409 `changed`. The parts are those in the game's `versions`. Voiding, restoring, correcting and a verdict
        also take `score_status:STATUS`. The first three also take the attempt's figures, as in `score:89.5,time_spent:30`, with 0
        for no time. An edit of a player takes `hidden:true` or `hidden:false`. Deleting a game takes only
        `game`, and rotating a key only that key's name.
      schema: { type: string }
    Limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }

  responses:
    Board: { description: The board., content: { application/json: { schema: { $ref: "#/components/schemas/Board" } } } }
    Game: { description: The game as it is now., content: { application/json: { schema: { $ref: "#/components/schemas/Game" } } } }
    UnknownGame: { description: "`unknown_game`, or with `round` `unknown_round`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    UnknownBoard: { description: "`unknown_game`, `unknown_round`, `unknown_region`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    UnknownScore: { description: "`unknown_score`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    Changed:
      description: "`changed`: the part in `field` is no longer as `seen` says, and nothing was done. `importing`: a large import must end first."
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    BadInput:
      description: "A parameter or the body is wrong, and nothing was done: `invalid_json`, `unknown_field`, `required`, `invalid_value`, `out_of_range`, `unknown_part`, `blocked_name` and others. `field` says where."
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    Unauthorized: { description: "`unauthorized`, `token_expired`, `private_game`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    Forbidden:
      description: "`forbidden`, `private_game`: the credential is good, but not for this."
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    TooLarge: { description: "`too_large`", content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } } }
    Unavailable:
      description: "`unavailable`: try again after `Retry-After`."
      headers: { Retry-After: { description: Seconds., required: true, schema: { type: integer } } }
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
