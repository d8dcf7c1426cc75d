paths:
  /v1/health:
    get:
      operationId: getHealth
      summary: The figures of `tapelake status`, at most 5 seconds old.
      responses:
        "200":
          description: Also when the stack is unhealthy.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Health" }
  /v1/storage:
    get:
      operationId: getStorage
      summary: The figures of `tapelake storage`, at most 5 minutes old.
      responses:
        "200":
          description: A row for each table and tier.
          content:
            application/json:
              schema:
                type: object
                required: [checked_at, tables]
                properties:
                  checked_at: { type: string, format: date-time }
                  tables: { type: array, items: { $ref: "#/components/schemas/StorageUse" } }
components:
  schemas:
    Health:
      type: object
      required: [checked_at, healthy, problems, notes, figures]
      properties:
        checked_at: { type: string, format: date-time }
        healthy: { type: boolean }
        problems:
          type: array
          items:
            type: object
            required: [check, subject, sentence]
            properties:
              check: { type: string }
              subject: { type: string }
              sentence: { type: string }
        notes: { type: array, items: { type: string } }
        figures:
          description: The rows of each kind, such as `table` or `gap`. What is not known is null.
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              required: [name]
              additionalProperties: { type: [string, boolean, "null"] }
    StorageUse:
      type: object
      required: [table, tier, files, bytes, monthly_usd]
      properties:
        table: { type: string }
        tier: { type: string }
        files: { $ref: "#/components/schemas/Int64" }
        bytes: { $ref: "#/components/schemas/Int64" }
        live_bytes: { $ref: "#/components/schemas/Int64" }
        tagged_bytes: { $ref: "#/components/schemas/Int64" }
        recent_bytes: { $ref: "#/components/schemas/Int64" }
        metadata_bytes: { $ref: "#/components/schemas/Int64" }
        unnamed_bytes: { $ref: "#/components/schemas/Int64" }
        monthly_usd: { $ref: "#/components/schemas/Decimal" }
