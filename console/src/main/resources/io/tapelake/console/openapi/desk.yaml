paths:
  /v1/cases:
    get:
      operationId: listCases
      tags: [cases]
      summary: Rows of the view `cases`, oldest first.
      parameters:
        - name: status
          in: query
          description: Any of these. By default, all.
          explode: false
          schema: { type: array, items: { $ref: "#/components/schemas/CaseStatus" } }
        - { name: assignee, in: query, schema: { type: string } }
        - { name: alert_id, in: query, schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Table" }
    post:
      operationId: openCase
      tags: [cases]
      summary: Opens a case for alerts that have none.
      description: Only someone who sees all desks may put alerts of several in one case.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [alert_ids]
              properties:
                alert_ids: { type: array, minItems: 1, maxItems: 1000, items: { type: string } }
                title: { type: string, maxLength: 256 }
                request_id: { $ref: "#/components/schemas/RequestId" }
      responses:
        "200": { $ref: "#/components/responses/Case" }
  /v1/cases/{id}:
    get:
      operationId: getCase
      tags: [cases]
      summary: A case and its history.
      parameters: [{ $ref: "#/components/parameters/CaseId" }]
      responses:
        "200": { $ref: "#/components/responses/Case" }
  /v1/cases/{id}/alerts:
    get:
      operationId: listCaseAlerts
      tags: [cases]
      summary: The latest version of each of a case's alerts.
      parameters: [{ $ref: "#/components/parameters/CaseId" }]
      responses:
        "200": { $ref: "#/components/responses/Table" }
  /v1/cases/{id}/steps:
    post:
      operationId: takeCaseStep
      tags: [cases]
      summary: Assigns, comments on, escalates, closes, reopens or adds alerts to a case.
      description: Whoever is signed in is recorded as the one who acts.
      parameters: [{ $ref: "#/components/parameters/CaseId" }]
      requestBody: { $ref: "#/components/requestBodies/CaseChange" }
      responses:
        "200": { $ref: "#/components/responses/Case" }
  /v1/alerts/{id}/case:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      operationId: getCaseOfAlert
      tags: [cases]
      summary: An alert's case, if it has one that you may see.
      responses:
        "200":
          description: The case or null.
          content:
            application/json:
              schema:
                type: object
                required: [case]
                properties:
                  case: { oneOf: [{ $ref: "#/components/schemas/Case" }, { type: "null" }] }
    post:
      operationId: actOnAlert
      tags: [cases]
      summary: Opens the alert's case if it has none, and takes a step in it.
      description: The action OPEN takes no further step.
      requestBody: { $ref: "#/components/requestBodies/CaseChange" }
      responses:
        "200": { $ref: "#/components/responses/Case" }
  /v1/evidence:
    get:
      operationId: listPacks
      tags: [evidence]
      summary: The recorded packs, oldest first.
      responses:
        "200": { $ref: "#/components/responses/Table" }
    post:
      operationId: createPack
      tags: [evidence]
      summary: Makes the pack of an alert or a case, and puts its commits on hold.
      description: It holds only what you may see. The console keeps no copy.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [subject]
              properties:
                subject: { type: string, description: The id of an alert or a case. }
                as_of: { $ref: "#/components/schemas/CommitName" }
                margin:
                  description: Seconds of the market before and after each episode.
                  type: integer
                  minimum: 0
                  maximum: 86400
                  default: 30
                from: { type: string, description: Nanoseconds since 1970 or ISO 8601. }
                to: { type: string, description: Nanoseconds since 1970 or ISO 8601. }
      responses:
        "200":
          description: The archive.
          headers:
            Tapelake-Pack-Id: { schema: { type: string, format: uuid } }
            Tapelake-Sha256: { schema: { type: string } }
          content:
            application/zip: {}
  /v1/evidence/verify:
    post:
      operationId: verifyPack
      tags: [evidence]
      summary: Compares an archive of up to 64 MiB with its record and with the lake.
      description: It is refused unless you see all that its maker saw.
      requestBody:
        required: true
        content:
          application/zip: {}
      responses:
        "200":
          description: The findings, whether or not the pack stands.
          content:
            application/json:
              schema:
                type: object
                required: [verified, checks]
                properties:
                  verified: { type: boolean }
                  checks:
                    type: array
                    items:
                      type: object
                      required: [part, result, detail]
                      properties:
                        part: { type: string }
                        result: { enum: [OK, NOTE, WITHDRAWN, DIFFERENT, UNREADABLE] }
                        detail: { type: string }
  /v1/changes/{table}:
    get:
      operationId: listChanges
      tags: [records]
      summary: The rows that a table gained and lost between two commits, as you see them.
      description: The column `change` is INSERT, UPDATE_BEFORE, UPDATE_AFTER or DELETE.
      parameters:
        - { name: table, in: path, required: true, schema: { type: string } }
        - name: from
          in: query
          description: By default, the empty table.
          schema: { $ref: "#/components/schemas/CommitName" }
        - name: to
          in: query
          description: By default, the current commit.
          schema: { $ref: "#/components/schemas/CommitName" }
      responses:
        "200": { $ref: "#/components/responses/Table" }
  /v1/tca:
    get:
      operationId: analyseCosts
      tags: [records]
      summary: A day's transaction costs, worked out from the orders that you see.
      parameters:
        - { $ref: "#/components/parameters/TradingDate" }
        - { name: by, in: query, schema: { enum: [ORDER, VENUE, ALGO], default: ORDER } }
        - { name: symbol, in: query, schema: { type: string } }
        - name: order
          in: query
          description: An order id or ClOrdID of a parent or its child, as it is shown to you.
          schema: { type: string }
        - { $ref: "#/components/parameters/KnownAt" }
        - { name: limit, in: query, schema: { type: integer, minimum: 1 } }
      responses:
        "200": { $ref: "#/components/responses/Table" }
  /v1/tca/days:
    get:
      operationId: listCostDays
      tags: [records]
      summary: The last 30 trading dates on which you see fills, latest first.
      responses:
        "200":
          description: The dates.
          content:
            application/json:
              schema:
                type: object
                required: [days]
                properties:
                  days: { type: array, items: { type: string, format: date } }
  /v1/exports/{format}:
    get:
      operationId: exportOrders
      tags: [records]
      summary: A day's orders in a regulator's shape. No regulator has validated it.
      description: If you do not see everything, the file's name and the manifest say so.
      parameters:
        - { name: format, in: path, required: true, schema: { enum: [rts24, cat] } }
        - { $ref: "#/components/parameters/TradingDate" }
        - { name: venue, in: query, description: Only this MIC's orders., schema: { type: string } }
        - name: reporter
          in: query
          description: The firm's LEI for rts24, or its IMID for cat.
          schema: { type: string }
        - { $ref: "#/components/parameters/KnownAt" }
      responses:
        "200":
          description: The records and `manifest.json`.
          content:
            application/zip: {}
  /v1/queries:
    get:
      operationId: listInvestigations
      tags: [records]
      summary: The built-in investigations and their parameters.
      responses:
        "200":
          description: The investigations.
          content:
            application/json:
              schema:
                type: object
                required: [queries]
                properties:
                  queries: { type: array, items: { $ref: "#/components/schemas/Investigation" } }
  /v1/queries/{name}:
    get:
      operationId: runInvestigation
      tags: [records]
      summary: Runs a built-in investigation.
      parameters:
        - { name: name, in: path, required: true, schema: { type: string } }
        - name: argument
          in: query
          description: Each is NAME=VALUE. A time needs an offset.
          schema: { type: array, items: { type: string } }
        - name: date
          in: query
          description: Stands for `date`; for `from` and `to`, that UTC day; and for `at`, its end.
          schema: { type: string, format: date }
        - { $ref: "#/components/parameters/KnownAt" }
      responses:
        "200": { $ref: "#/components/responses/Table" }
  /v1/pinned-sql:
    post:
      operationId: pinQuery
      tags: [records]
      summary: Rewrites a query to read past commits, for you to run in any Trino client.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sql]
              properties:
                sql: { type: string }
                as_of: { $ref: "#/components/schemas/CommitName" }
                since:
                  description: The query reads no earlier day, so their disposal need not stop it.
                  type: string
                  format: date
      responses:
        "200":
          description: The query, which quotes no stored value, and its pins.
          content:
            application/json:
              schema:
                type: object
                required: [sql, as_of]
                properties:
                  sql: { type: string }
                  as_of: { type: string }
  /v1/measures:
    get:
      operationId: listMeasures
      tags: [measures]
      summary: The latest running measures, by falling size of exposure.
      parameters:
        - { $ref: "#/components/parameters/MeasureDesk" }
        - { $ref: "#/components/parameters/MeasureSymbol" }
        - { $ref: "#/components/parameters/MeasureLimit" }
      responses:
        "200":
          description: Those of your desks.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Measures" }
  /v1/stream/measures:
    get:
      operationId: streamMeasures
      tags: [measures]
      summary: The same as server-sent events, at most twice a second.
      description: >-
        The event `ready` comes first. Each `measures` holds a whole Measures, and replaces the one
        before. `signed-out` is the last if the session ends.
      parameters:
        - { $ref: "#/components/parameters/MeasureDesk" }
        - { $ref: "#/components/parameters/MeasureSymbol" }
        - { $ref: "#/components/parameters/MeasureLimit" }
      responses:
        "200":
          description: The events.
          content:
            text/event-stream:
              schema: { type: string }
components:
  parameters:
    CaseId: { name: id, in: path, required: true, schema: { type: string, examples: [CASE-1] } }
    TradingDate: { name: date, in: query, required: true, schema: { type: string, format: date } }
    KnownAt: { name: as_of, in: query, schema: { $ref: "#/components/schemas/CommitName" } }
    MeasureDesk: { name: desk, in: query, schema: { type: string } }
    MeasureSymbol: { name: symbol, in: query, schema: { type: string } }
    MeasureLimit:
      name: limit
      in: query
      schema: { type: integer, minimum: 1, maximum: 5000, default: 200 }
  requestBodies:
    CaseChange:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [action]
            properties:
              action: { $ref: "#/components/schemas/CaseAction" }
              note:
                description: Needed to comment, escalate, close or reopen.
                type: string
                maxLength: 20000
              assignee:
                description: For ESCALATE, and for ASSIGN and REASSIGN, where the default is you.
                type: string
              alert_ids: { type: array, description: For ADD_ALERTS., items: { type: string } }
              seen:
                description: >-
                  The last step that you saw. After a later one that is no comment, the case takes
                  only comments and alerts.
                type: integer
                minimum: 0
              request_id: { $ref: "#/components/schemas/RequestId" }
  responses:
    Case:
      description: The case as it now stands.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Case" }
    Table:
      description: A result of up to 1 GiB. Its rows are the last field.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Table" }
  schemas:
    CommitName:
      type: string
      description: A commit time with an offset, a snapshot id, a tag or pins. By default, now.
    RequestId:
      type: string
      maxLength: 256
      description: The same request with the same id is recorded once.
    CaseStatus: { enum: [OPEN, ESCALATED, CLOSED] }
    CaseAction: { enum: [OPEN, ADD_ALERTS, ASSIGN, REASSIGN, COMMENT, ESCALATE, CLOSE, REOPEN] }
    CaseState:
      type: object
      required: [case_id, step, status, title, assignee, alert_ids, desk]
      properties:
        case_id: { type: string }
        step: { type: integer, minimum: 1 }
        status: { $ref: "#/components/schemas/CaseStatus" }
        title: { type: string, description: Empty if it is masked. }
        assignee: { type: [string, "null"] }
        alert_ids: { type: array, items: { type: string } }
        desk: { type: [string, "null"], description: Null unless all its alerts share one. }
    CaseStep:
      allOf: [{ $ref: "#/components/schemas/CaseState" }]
      required: [action, acted_at, acted_by, note, request_id]
      properties:
        action: { $ref: "#/components/schemas/CaseAction" }
        acted_at: { type: string, format: date-time }
        acted_by: { type: string }
        note: { type: [string, "null"], description: Also null if it is masked. }
        request_id: { type: string, description: Empty if it is masked. }
    Case:
      allOf: [{ $ref: "#/components/schemas/CaseState" }]
      required: [taken_step, history]
      properties:
        taken_step: { type: [integer, "null"], description: The step that this request took. }
        history: { type: array, items: { $ref: "#/components/schemas/CaseStep" } }
    Table:
      type: object
      required: [columns, notes, row_count, rows]
      properties:
        as_of: { type: string, description: "The pins that were read, to repeat the result." }
        columns:
          type: array
          items:
            type: object
            required: [name, kind]
            properties:
              name: { type: string }
              kind:
                description: Whether this result's values are numbers or Base64.
                enum: [NUMBER, BYTES, OTHER]
        notes: { type: array, description: What the rows do not show., items: { type: string } }
        row_count: { $ref: "#/components/schemas/Int64", description: Before any limit. }
        rows: { type: array, items: { type: object } }
    Investigation:
      type: object
      required: [name, purpose, parameters]
      properties:
        name: { type: string }
        purpose: { type: string }
        parameters:
          type: array
          items:
            type: object
            required: [name, kind, required, fallback, meaning]
            properties:
              name: { type: string }
              kind: { type: string }
              required: { type: boolean }
              fallback: { type: [string, "null"] }
              meaning: { type: string }
    Measures:
      type: object
      required: [measures, totals, desks]
      properties:
        measures:
          type: array
          items:
            description: A record of the measures topic. The account is null if clients are masked.
            type: object
            additionalProperties: { type: [string, "null"] }
        totals:
          description: By currency, of all that fit. Exposures in an unknown one are not added.
          type: array
          items:
            type: object
            required: [currency, positions, net_exposure, gross_exposure]
            properties:
              currency: { type: [string, "null"] }
              positions: { type: integer }
              net_exposure: { $ref: "#/components/schemas/Decimal" }
              gross_exposure: { $ref: "#/components/schemas/Decimal" }
        desks: { type: array, description: Of all that you may see., items: { type: string } }
