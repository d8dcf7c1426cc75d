paths:
  /v1/alerts/{id}:
    get:
      operationId: getAlert
      summary: An alert's latest version, with what its rule measured
      parameters: [{ $ref: "#/components/parameters/ReplayAlertId" }]
      responses:
        "200":
          description: The alert.
          content: { application/json: { schema: { $ref: "#/components/schemas/AlertDetail" } } }
  /v1/alerts/{id}/story:
    get:
      operationId: getAlertStory
      summary: What the owner's orders did around an alert, in sentences and events
      parameters: [{ $ref: "#/components/parameters/ReplayAlertId" }]
      responses:
        "200":
          description: The episode and 30 seconds either side, or its start if that is too much.
          content: { application/json: { schema: { $ref: "#/components/schemas/Activity" } } }
  /v1/alerts/{id}/earlier:
    get:
      operationId: listEarlierAlerts
      summary: The owner's 20 latest other alerts that began no later than this one
      parameters: [{ $ref: "#/components/parameters/ReplayAlertId" }]
      responses:
        "200":
          description: The latest first. There are none for an unknown id.
          content:
            application/json:
              schema:
                type: object
                required: [alerts, total]
                properties:
                  total: { $ref: "#/components/schemas/Int64" }
                  alerts:
                    type: array
                    items:
                      type: object
                      properties:
                        alert_id: { type: string }
                        rule: { type: string }
                        symbol: { type: string }
                        score: { $ref: "#/components/schemas/Int64" }
                        status: { enum: [OPEN, SUPERSEDED] }
                        start_ns: { $ref: "#/components/schemas/Nanos" }
                        summary: { $ref: "#/components/schemas/TextOrNull" }
  /v1/activity:
    get:
      operationId: getActivity
      summary: The firm's orders in a symbol that were alive in a window
      parameters:
        - $ref: "#/components/parameters/ReplaySymbol"
        - $ref: "#/components/parameters/ReplayFrom"
        - $ref: "#/components/parameters/ReplayTo"
        - $ref: "#/components/parameters/ReplayAccount"
        - $ref: "#/components/parameters/ReplayAsOf"
      responses:
        "200":
          description: Their events, from the first 20,000 messages. The story is empty.
          content: { application/json: { schema: { $ref: "#/components/schemas/Activity" } } }
  /v1/fills:
    get:
      operationId: listFills
      summary: A window's fills as they stand, or stood at a commit
      parameters:
        - $ref: "#/components/parameters/ReplaySymbol"
        - $ref: "#/components/parameters/ReplayFrom"
        - $ref: "#/components/parameters/ReplayTo"
        - $ref: "#/components/parameters/ReplayAccount"
        - $ref: "#/components/parameters/ReplayAsOf"
      responses:
        "200":
          description: The first 1,000 rows of `executions`.
          content:
            application/json:
              schema:
                type: object
                required: [fills, has_more]
                properties:
                  has_more: { type: boolean }
                  fills:
                    type: array
                    items:
                      type: object
                      properties:
                        ts_ns: { $ref: "#/components/schemas/Nanos" }
                        trading_date: { $ref: "#/components/schemas/TextOrNull" }
                        venue: { $ref: "#/components/schemas/TextOrNull" }
                        side: { $ref: "#/components/schemas/TextOrNull" }
                        price: { $ref: "#/components/schemas/DecimalOrNull" }
                        quantity: { $ref: "#/components/schemas/DecimalOrNull" }
                        account: { $ref: "#/components/schemas/TextOrNull" }
                        exec_id: { $ref: "#/components/schemas/TextOrNull" }
                        order_id: { $ref: "#/components/schemas/TextOrNull" }
                        corrected_ns: { $ref: "#/components/schemas/Int64OrNull" }
  /v1/orders:
    get:
      operationId: getOrderLife
      summary: An order's life, along its replace chain and over every session
      parameters:
        - name: id
          in: query
          required: true
          description: An `order_id`, `client_order_id` or `venue_order_id`.
          schema: { type: string }
        - name: date
          in: query
          required: true
          description: A trading date on which an event has that id.
          schema: { type: string, format: date }
        - $ref: "#/components/parameters/ReplayAsOf"
      responses:
        "200":
          description: Both lists are empty if no such order can be seen.
          content:
            application/json:
              schema:
                type: object
                required: [events, messages]
                properties:
                  events:
                    description: The rows of the investigation `order_life`, with `ts_ns` for `time`.
                    type: array
                    items: { type: object }
                  messages: { type: array, items: { $ref: "#/components/schemas/Message" } }
  /v1/book:
    get:
      operationId: getBook
      summary: A book at a nanosecond, as `tapelake book` gives it
      parameters:
        - $ref: "#/components/parameters/ReplaySymbol"
        - $ref: "#/components/parameters/ReplayVenue"
        - name: at
          in: query
          required: true
          description: Nanoseconds or ISO 8601. Events at that very time are included.
          schema: { type: string }
        - name: sequence
          in: query
          description: Of the events at that very time, only those up to this number.
          schema: { $ref: "#/components/schemas/Int64" }
        - name: depth
          in: query
          description: Levels on each side, or 0 for all.
          schema: { type: integer, minimum: 0, default: 10 }
        - $ref: "#/components/parameters/ReplayAsOf"
      responses:
        "200":
          description: The bids and then the offers, each with the best first.
          content:
            application/json:
              schema:
                type: object
                required: [venue, levels, remarks, caveats]
                properties:
                  venue: { type: string }
                  levels: { $ref: "#/components/schemas/BookLevels" }
                  remarks: { type: array, items: { type: string } }
                  caveats: { $ref: "#/components/schemas/BookCaveats" }
  /v1/replay:
    get:
      operationId: getReplayPage
      summary: A page of a book's events, each with its effect on the best levels
      description: For the next page, give the last event's `ts_ns` and `step` as `at` and `step`.
      parameters:
        - $ref: "#/components/parameters/ReplaySymbol"
        - $ref: "#/components/parameters/ReplayVenue"
        - $ref: "#/components/parameters/ReplayFrom"
        - $ref: "#/components/parameters/ReplayTo"
        - name: at
          in: query
          description: The time to cut the page about. Without it, the page opens the window.
          schema: { type: string }
        - name: step
          in: query
          description: How many of that nanosecond's events have happened. Without it, all have.
          schema: { type: integer, minimum: 0 }
        - name: before
          in: query
          description: How many events to give up to that position.
          schema: { type: integer, minimum: 0, maximum: 5000, default: 0 }
        - name: after
          in: query
          description: How many to give after it.
          schema: { type: integer, minimum: 0, maximum: 5000, default: 1000 }
        - $ref: "#/components/parameters/ReplayDepth"
        - $ref: "#/components/parameters/ReplayAsOf"
      responses:
        "200":
          description: The page.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReplayPage" } } }
  /v1/depth:
    get:
      operationId: getDepth
      summary: Each venue's best levels over a window, thinned for a chart
      parameters:
        - $ref: "#/components/parameters/ReplaySymbol"
        - $ref: "#/components/parameters/ReplayFrom"
        - $ref: "#/components/parameters/ReplayTo"
        - name: slices
          in: query
          description: Each equal slice of the window that has events gives the book after its last.
          schema: { type: integer, minimum: 1, maximum: 2000, default: 400 }
        - $ref: "#/components/parameters/ReplayDepth"
        - $ref: "#/components/parameters/ReplayAsOf"
      responses:
        "200":
          description: The venues that have the symbol that day. The first sample opens the window.
          content:
            application/json:
              schema:
                type: object
                required: [venues]
                properties:
                  venues:
                    type: array
                    items:
                      type: object
                      required: [venue, samples, caveats]
                      properties:
                        venue: { type: string }
                        caveats: { $ref: "#/components/schemas/BookCaveats" }
                        samples:
                          type: array
                          items:
                            type: object
                            properties:
                              ts_ns: { $ref: "#/components/schemas/Nanos" }
                              events: { type: integer }
                              volume: { $ref: "#/components/schemas/Decimal" }
                              bids: { $ref: "#/components/schemas/PricesAndQuantities" }
                              offers: { $ref: "#/components/schemas/PricesAndQuantities" }
components:
  parameters:
    ReplayAlertId: { name: id, in: path, required: true, schema: { type: string } }
    ReplaySymbol: { name: symbol, in: query, required: true, schema: { type: string } }
    ReplayVenue:
      { name: venue, in: query, description: Needed where there are several., schema: { type: string } }
    ReplayAccount:
      { name: account, in: query, description: Only this account's., schema: { type: string } }
    ReplayFrom:
      name: from
      in: query
      required: true
      description: The window's first nanosecond, as a number or in ISO 8601.
      schema: { type: string }
    ReplayTo:
      name: to
      in: query
      required: true
      description: Its last, within 25 hours. A book ends at midnight in New York.
      schema: { type: string }
    ReplayDepth:
      name: depth
      in: query
      description: Levels on each side.
      schema: { type: integer, minimum: 1, maximum: 50, default: 10 }
    ReplayAsOf:
      name: as_of
      in: query
      description: Only what was known at this commit time, snapshot id, tag or pins.
      schema: { type: string }
  schemas:
    TextOrNull: { type: [string, "null"] }
    Int64OrNull: { type: [string, "null"], pattern: "^-?[0-9]+$" }
    DecimalOrNull: { type: [string, "null"], pattern: "^-?[0-9]+(\\.[0-9]+)?$" }
    AlertDetail:
      type: object
      required: [alert_id, status, rule, score, owner, symbol, start_ns, end_ns, measurements, versions]
      properties:
        alert_id: { type: string }
        status: { enum: [OPEN, SUPERSEDED] }
        rule: { type: string }
        rule_version: { type: integer }
        score: { type: integer }
        owner: { type: string }
        counterparties: { type: array, items: { type: string } }
        desk: { $ref: "#/components/schemas/TextOrNull" }
        symbol: { type: string }
        trading_date: { type: string, format: date }
        start_ns: { $ref: "#/components/schemas/Nanos" }
        end_ns: { $ref: "#/components/schemas/Nanos" }
        occurrences: { type: integer }
        summary: { $ref: "#/components/schemas/TextOrNull" }
        measurements:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              value: { type: number }
              threshold: { $ref: "#/components/schemas/TextOrNull" }
        parameters: { type: object, additionalProperties: { type: string } }
        reference_data: { type: object, additionalProperties: { type: string } }
        versions:
          type: array
          items:
            type: object
            properties:
              version: { type: integer }
              status: { enum: [OPEN, SUPERSEDED] }
              source: { enum: [LIVE, REPLAY] }
              score: { type: integer }
              occurrences: { type: integer }
              ts_ns: { $ref: "#/components/schemas/Nanos" }
    Activity:
      type: object
      required: [from_ns, to_ns, focus_from_ns, focus_to_ns, story, events, spans, caveats]
      properties:
        from_ns: { $ref: "#/components/schemas/Nanos" }
        to_ns: { $ref: "#/components/schemas/Nanos" }
        focus_from_ns: { $ref: "#/components/schemas/Nanos" }
        focus_to_ns: { $ref: "#/components/schemas/Nanos" }
        caveats: { type: array, items: { type: string } }
        story:
          description: Each tells a run of like events.
          type: array
          items:
            type: object
            properties:
              from_ns: { $ref: "#/components/schemas/Nanos" }
              to_ns: { $ref: "#/components/schemas/Nanos" }
              text: { type: string }
              label: { type: string, description: The same in a few words. }
              event: { type: integer, description: The index of the run's first event. }
        events:
          description: Each once, however many sessions reported it. Some lie outside the window.
          type: array
          items:
            type: object
            required: [ts_ns, event_type, order_id, party, own, involved, cited, busted]
            properties:
              ts_ns: { $ref: "#/components/schemas/Nanos" }
              trading_date: { type: string }
              event_type: { type: string }
              order_id: { type: string }
              party: { type: string }
              side: { enum: [BUY, SELL, null] }
              price: { $ref: "#/components/schemas/DecimalOrNull" }
              quantity: { $ref: "#/components/schemas/DecimalOrNull" }
              venue: { $ref: "#/components/schemas/TextOrNull" }
              venue_order_id: { $ref: "#/components/schemas/TextOrNull" }
              match_id: { $ref: "#/components/schemas/TextOrNull" }
              account: { $ref: "#/components/schemas/TextOrNull" }
              trader: { $ref: "#/components/schemas/TextOrNull" }
              text: { $ref: "#/components/schemas/TextOrNull" }
              publish_ns: { $ref: "#/components/schemas/Int64OrNull" }
              own: { type: boolean, description: Whether it is the alert's owner's. }
              involved: { type: boolean, description: Whether it is part of the episode. }
              cited: { type: boolean, description: Whether the alert names it. }
              busted: { type: boolean }
              messages:
                description: Given for the cited events and the first 200 others that are involved.
                type: [array, "null"]
                items: { $ref: "#/components/schemas/Message" }
        spans:
          description: Each a time for which an order showed one size at one price.
          type: array
          items:
            type: object
            properties:
              event: { type: integer, description: The index of the event that began it. }
              to_ns: { $ref: "#/components/schemas/Int64OrNull" }
              price: { $ref: "#/components/schemas/Decimal" }
              quantity: { $ref: "#/components/schemas/Decimal" }
    Message:
      type: object
      properties:
        ts_ns: { $ref: "#/components/schemas/Int64OrNull" }
        event_type: { type: string }
        channel: { type: string }
        sequence: { $ref: "#/components/schemas/Int64OrNull" }
        text:
          type: [string, "null"]
          description: As received, with \xNN for a byte that is not printable. Null if masked or not kept.
    BookLevels:
      type: array
      items:
        type: object
        required: [side, price, quantity, orders]
        properties:
          side: { enum: [BUY, SELL] }
          price: { $ref: "#/components/schemas/Decimal" }
          quantity: { $ref: "#/components/schemas/Decimal" }
          orders: { type: integer }
    BookOrder:
      type: object
      properties:
        venue_order_id: { $ref: "#/components/schemas/Int64" }
        side: { enum: [BUY, SELL] }
        price: { $ref: "#/components/schemas/Decimal" }
        quantity: { $ref: "#/components/schemas/Decimal" }
    BookCaveats:
      description: Why the book may be incomplete from `from_ns` on.
      type: array
      items:
        type: object
        properties:
          kind: { type: string }
          from_ns: { $ref: "#/components/schemas/Nanos" }
          sentence: { type: string }
    PricesAndQuantities:
      type: array
      items: { type: array, items: { $ref: "#/components/schemas/Decimal" }, minItems: 2, maxItems: 2 }
    ReplayPage:
      type: object
      required: [venue, start, events, has_earlier, has_later, caveats]
      properties:
        venue: { type: string }
        has_earlier: { type: boolean }
        has_later: { type: boolean }
        caveats: { $ref: "#/components/schemas/BookCaveats" }
        start:
          description: The book before the first event.
          type: object
          properties:
            ts_ns: { $ref: "#/components/schemas/Nanos" }
            step: { type: integer }
            levels: { $ref: "#/components/schemas/BookLevels" }
            orders:
              description: Those at any price that the page shows, in order of arrival.
              type: array
              items: { $ref: "#/components/schemas/BookOrder" }
            remarks: { type: array, items: { type: string } }
        events:
          type: array
          items:
            type: object
            required: [ts_ns, step, event_type, changes]
            properties:
              ts_ns: { $ref: "#/components/schemas/Nanos" }
              step: { type: integer, description: "Its place within its nanosecond, from 1." }
              sequence: { $ref: "#/components/schemas/Int64OrNull" }
              event_type: { type: string }
              side: { enum: [BUY, SELL, null] }
              price: { $ref: "#/components/schemas/DecimalOrNull" }
              quantity: { $ref: "#/components/schemas/DecimalOrNull" }
              venue_order_id: { $ref: "#/components/schemas/Int64OrNull" }
              previous_venue_order_id: { $ref: "#/components/schemas/Int64OrNull" }
              match_id: { $ref: "#/components/schemas/Int64OrNull" }
              changes:
                description: Levels as they now are. One with no orders is gone, or out of view.
                $ref: "#/components/schemas/BookLevels"
              resting:
                description: The event's order as it left it.
                oneOf: [{ $ref: "#/components/schemas/BookOrder" }, { type: "null" }]
              remarks:
                description: Null if they are as before.
                type: [array, "null"]
                items: { type: string }
