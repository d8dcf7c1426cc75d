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
paths:
  /v1/session:
    post:
      operationId: signIn
      tags: [session]
      summary: Opens a session and sets its cookie.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              oneOf:
                - required: [user, password]
                - required: [token]
              properties:
                user: { type: string }
                password: { type: string, format: password }
                token: { type: string, description: From a link that `tapelake console` printed. }
      responses:
        "200":
          description: Who is now signed in.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Me" }
        default: { $ref: "#/components/responses/Error" }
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
