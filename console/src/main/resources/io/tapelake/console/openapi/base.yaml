openapi: 3.1.0
info:
  title: Tapelake
  version: "1"
  description: >-
    Every route applies the access policy and is recorded in the audit table.
    64-bit integers, nanoseconds and decimals are strings.
security:
  - basic: []
  - session: []
paths: {}
components:
  securitySchemes:
    basic: { type: http, scheme: basic }
    session:
      type: apiKey
      in: cookie
      name: tapelake-ID
      description: Set by signing in. ID differs from one home to the next.
  responses:
    Error:
      description: The request was refused, or it failed.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
  schemas:
    Int64: { type: string, pattern: "^-?[0-9]+$" }
    Nanos: { type: string, pattern: "^-?[0-9]+$", description: Nanoseconds since 1970 in UTC. }
    Decimal: { type: string, pattern: "^-?[0-9]+(\\.[0-9]+)?$" }
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              enum: [BAD_REQUEST, NOT_SIGNED_IN, FORBIDDEN, NOT_FOUND, CONFLICT, TOO_LARGE, FAILED,
                TOO_MANY, INTERNAL, UNAVAILABLE]
            message: { type: string }
