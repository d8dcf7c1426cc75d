// What the routes of replay.yaml give. Times, ids and decimals are strings.

/** @typedef {"BUY" | "SELL"} Side */
/** @typedef {{ from: bigint, to: bigint }} Stretch both ends are included */

/** @typedef {{ name: string, value: number, threshold: string | null }} Measurement */

/**
 * @typedef {object} Alert
 * @property {string} alert_id
 * @property {"OPEN" | "SUPERSEDED"} status
 * @property {string} rule
 * @property {number} rule_version
 * @property {number} score
 * @property {string} owner
 * @property {string[]} counterparties
 * @property {string | null} desk
 * @property {string} symbol
 * @property {string} start_ns
 * @property {string} end_ns
 * @property {number} occurrences
 * @property {string | null} summary
 * @property {Measurement[]} measurements
 * @property {Record<string, string>} parameters
 * @property {Record<string, string>} reference_data
 * @property {{ version: number, status: string, source: string, score: number, ts_ns: string }[]} versions
 */

/**
 * @typedef {object} Message
 * @property {string | null} ts_ns
 * @property {string} event_type
 * @property {string} channel
 * @property {string | null} sequence
 * @property {string | null} text
 */

/**
 * An event of one of the firm's orders.
 *
 * @typedef {object} Act
 * @property {string} ts_ns
 * @property {string} trading_date
 * @property {string} event_type
 * @property {string} order_id
 * @property {string} party
 * @property {Side | null} side
 * @property {string | null} price
 * @property {string | null} quantity
 * @property {string | null} venue
 * @property {string | null} venue_order_id
 * @property {string | null} match_id
 * @property {string | null} account
 * @property {string | null} trader
 * @property {string | null} text
 * @property {string | null} publish_ns
 * @property {boolean} own
 * @property {boolean} involved
 * @property {boolean} cited
 * @property {boolean} busted
 * @property {Message[] | null} messages
 */

/**
 * @typedef {object} Activity
 * @property {string} from_ns
 * @property {string} to_ns
 * @property {string} focus_from_ns
 * @property {string} focus_to_ns
 * @property {{ from_ns: string, to_ns: string, text: string, label: string, event: number }[]} story
 * @property {Act[]} events
 * @property {{ event: number, to_ns: string | null, price: string, quantity: string }[]} spans
 * @property {string[]} caveats
 */

/** @typedef {{ side: Side, price: string, quantity: string, orders: number }} Level */
/** @typedef {{ venue_order_id: string, side: Side, price: string, quantity: string }} Order */
/** @typedef {{ from_ns: string, sentence: string }} Caveat */

/**
 * An event of a venue's feed.
 *
 * @typedef {object} Frame
 * @property {string} ts_ns
 * @property {number} step
 * @property {string | null} sequence
 * @property {string} event_type
 * @property {Side | null} side
 * @property {string | null} price
 * @property {string | null} quantity
 * @property {string | null} venue_order_id
 * @property {string | null} previous_venue_order_id
 * @property {string | null} match_id
 * @property {Level[]} changes
 * @property {Order | null} resting
 * @property {string[] | null} remarks
 */

/**
 * @typedef {object} ReplayPage
 * @property {string} venue
 * @property {{ ts_ns: string, step: number, levels: Level[], orders: Order[], remarks: string[] }} start
 * @property {Frame[]} events
 * @property {boolean} has_earlier
 * @property {boolean} has_later
 * @property {Caveat[]} caveats
 */

/** @typedef {{ ts_ns: string, events: number, bids: string[][], offers: string[][] }} Sample */
/** @typedef {{ venue: string, samples: Sample[] }} VenueDepth */

export {};
