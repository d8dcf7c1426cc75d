paths:
  /v1/session:
    get:
      operationId: getSession
      summary: Who is signed in, and what the policy now gives them.
      responses:
        "200":
          description: The person.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Me" }
    delete:
      operationId: signOut
      summary: Ends the session and its streams.
      responses:
        "204": { description: The cookie no longer works. }
  /v1/openapi.json:
    get:
      operationId: getDescription
      summary: This description.
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: { type: object }
components:
  schemas:
    Me:
      type: object
      required: [name, sees_all_desks, desks, sees_clients, permissions]
      properties:
        name: { type: string }
        sees_all_desks: { type: boolean }
        desks: { type: array, items: { type: string } }
        sees_clients: { type: boolean, description: False if client identifiers are masked. }
        permissions: { type: array, items: { type: string } }
