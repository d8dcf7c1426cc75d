# What Polaris's management API accepts of the operations that Tapelake uses, as a JSON Schema for
# {method, path, body}. The facts are from spec/polaris-management-service.yml in apache/polaris at
# commit 01e0c347b210. It is stricter in that it lists only the fields and privileges that Tapelake
# or its tests send, and refuses any other, so look there before you add one.
anyOf:
  - properties:
      method: { const: GET }
      body: false
      path:
        anyOf:
          - pattern: ^/catalogs/[^/]+(/catalog-roles(/[^/]+(/grants)?)?)?$
          - pattern: ^/principals(/[^/]+(/principal-roles)?)?$
          - pattern: ^/principal-roles(/[^/]+(/catalog-roles/[^/]+)?)?$
  - properties:
      method: { const: DELETE }
      body: false
      path:
        anyOf:
          - pattern: ^/catalogs/[^/]+/catalog-roles/[^/]+$
          - pattern: ^/principals/[^/]+(/principal-roles/[^/]+)?$
          - pattern: ^/principal-roles/[^/]+(/catalog-roles/[^/]+/[^/]+)?$
  - required: [body]
    properties:
      method: { const: POST }
      path: { const: /catalogs }
      body:
        required: [catalog]
        additionalProperties: false
        properties:
          catalog:
            required: [type, name, properties, storageConfigInfo]
            additionalProperties: false
            properties:
              type: { enum: [INTERNAL, EXTERNAL] }
              name: { $ref: "#/$defs/name" }
              properties: { $ref: "#/$defs/texts", required: [default-base-location] }
              storageConfigInfo: { $ref: "#/$defs/s3" }
  - required: [body]
    properties:
      method: { const: PUT }
      path: { pattern: "^/catalogs/[^/]+$" }
      body:
        additionalProperties: false
        properties:
          currentEntityVersion: { type: integer }
          storageConfigInfo: { $ref: "#/$defs/s3" }
  - required: [body]
    properties:
      method: { const: POST }
      path: { const: /principals }
      body:
        required: [principal]
        additionalProperties: false
        properties:
          principal: { $ref: "#/$defs/entity" }
          credentialRotationRequired: { type: boolean }
  - required: [body]
    anyOf:
      - properties: { method: { const: POST }, path: { const: /principal-roles } }
      - properties: { method: { const: PUT }, path: { pattern: "^/principals/[^/]+/principal-roles$" } }
    properties:
      body:
        required: [principalRole]
        additionalProperties: false
        properties: { principalRole: { $ref: "#/$defs/entity" } }
  - required: [body]
    anyOf:
      - properties: { method: { const: POST }, path: { pattern: "^/catalogs/[^/]+/catalog-roles$" } }
      - properties: { method: { const: PUT }, path: { pattern: "^/principal-roles/[^/]+/catalog-roles/[^/]+$" } }
    properties:
      body:
        required: [catalogRole]
        additionalProperties: false
        properties: { catalogRole: { $ref: "#/$defs/entity" } }
  # PUT gives a grant, and POST revokes it.
  - required: [body]
    properties:
      method: { enum: [PUT, POST] }
      path: { pattern: "^/catalogs/[^/]+/catalog-roles/[^/]+/grants$" }
      body:
        required: [grant]
        additionalProperties: false
        properties: { grant: { $ref: "#/$defs/grant" } }

$defs:
  name: { type: string, minLength: 1, maxLength: 256, not: { pattern: '^\s*(?i:system)\$' } }
  list: { type: array, items: { type: string } }
  texts: { type: object, additionalProperties: { type: string } }
  entity:
    type: object
    required: [name]
    additionalProperties: false
    properties: { name: { $ref: "#/$defs/name" }, properties: { $ref: "#/$defs/texts" } }
  s3:
    type: object
    required: [storageType]
    additionalProperties: false
    properties:
      storageType: { const: S3 }
      allowedLocations: { $ref: "#/$defs/list" }
      allowedKmsKeys: { $ref: "#/$defs/list" }
      roleArn: { type: string }
      externalId: { type: string }
      region: { type: string }
      endpoint: { type: string }
      endpointInternal: { type: string }
      stsEndpoint: { type: string }
      stsUnavailable: { type: boolean }
      pathStyleAccess: { type: boolean }
  grant:
    type: object
    required: [type, privilege]
    oneOf:
      - additionalProperties: false
        properties:
          type: { const: catalog }
          privilege:
            enum: [CATALOG_MANAGE_CONTENT, CATALOG_MANAGE_ACCESS, NAMESPACE_LIST, NAMESPACE_READ_PROPERTIES,
                   TABLE_LIST, TABLE_READ_DATA, VIEW_LIST, VIEW_READ_PROPERTIES]
      - required: [namespace, tableName]
        additionalProperties: false
        properties:
          type: { const: table }
          namespace: { $ref: "#/$defs/list" }
          tableName: { type: string, minLength: 1, maxLength: 256 }
          privilege: { enum: [TABLE_READ_DATA, TABLE_WRITE_DATA] }
      - required: [namespace, viewName]
        additionalProperties: false
        properties:
          type: { const: view }
          namespace: { $ref: "#/$defs/list" }
          viewName: { type: string, minLength: 1, maxLength: 256 }
          privilege: { enum: [VIEW_READ_PROPERTIES, VIEW_WRITE_PROPERTIES] }
