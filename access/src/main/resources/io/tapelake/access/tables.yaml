# What restricted people see of every built-in table and view. The keys are Exposure.Rows and Mask.
# A column that is not here is null to them, and a test fails until it is.

market_data:
  rows: everyone
  clear: [ts, ts_ns, trading_date, venue, symbol, event_type, side, price, quantity, leaves_quantity,
    venue_order_id, previous_venue_order_id, match_id, resting_price, printable, participant, cross_type,
    paired_quantity, near_price, far_price, status, currency, source_symbol, message_type, stock_locate,
    tracking_number, extra, flags, channel, sequence, ingress_ns, publish_ns, kafka_topic,
    kafka_partition, kafka_offset]
quotes:
  rows: everyone
  clear: [ts, ts_ns, trading_date, venue, symbol, currency, bid_price, bid_quantity, ask_price, ask_quantity]
bars:
  rows: everyone
  clear: [ts, ts_ns, trading_date, venue, symbol, currency, open, high, low, close, volume, notional, vwap,
    trades]
book_checkpoints:
  rows: everyone
  clear: [trading_date, venue, symbol, ts_ns, run, source_digest, day_rows, version]
  hidden: [state]

# A client may name its orders and its FIX session after itself, and order_id is made of both.
orders:
  rows: own-desks
  clear: [ts, ts_ns, trading_date, venue, symbol, event_type, side, order_type, time_in_force, limit_price,
    stop_price, quantity, displayed_quantity, leaves_quantity, cumulative_quantity, last_price,
    last_quantity, currency, order_status, venue_order_id, match_id, liquidity,
    initiator, trader, desk, algo_id, capacity, source_symbol, isin, security_id, protocol, message_type,
    flags, sequence, accept_ns, sending_ns, ingress_ns, publish_ns, kafka_topic, kafka_partition,
    kafka_offset]
  pseudonym: [client_id, account, firm, sender, target, order_id, parent_order_id]
  client-order-id: [client_order_id, previous_client_order_id]
  channel: [channel]
  exec-id: [exec_id, ref_exec_id]
  code: [cancel_reason, reject_reason]
  tags: [extra]
  hidden: [text, raw]
distinct_orders:
  like: orders
  pseudonyms: [order_ids]
  channels: [channels]
unmatched_references:
  like: orders
orders_with_reference:
  like: orders
  clear: [account_type, stored_symbol, instrument_currency, tick_size, multiplier, price_scale]
  pseudonym: [owner]

executions:
  rows: own-desks
  clear: [ts, ts_ns, trading_date, venue, symbol, side, price, quantity, currency,
    venue_order_id, match_id, liquidity, trader, desk, algo_id, capacity, source_symbol, isin,
    corrected_ns, flags, sequence, ingress_ns, publish_ns, kafka_topic,
    kafka_partition, kafka_offset]
  pseudonym: [client_id, account, firm, order_id]
  pseudonyms: [order_ids]
  client-order-id: [client_order_id]
  channel: [channel]
  channels: [channels]
  exec-id: [exec_id, correction_exec_id]
  fill-id: [fill_id]
rebuilt_fills:
  like: executions
  clear: [existed]
tca:
  rows: own-desks
  clear: [trading_date, symbol, side, ts, ts_ns, end_ns, trader, desk, algo_id, currency, decision_price,
    decision_source, arrival_price, average_price, vwap, end_price, flags, quantity, filled_quantity,
    notional, fills, fill_rate, fill_rate_weight, participation, participation_weight,
    arrival_slippage_bps, arrival_slippage_weight, vwap_slippage_bps, vwap_slippage_weight, delay_cost,
    execution_cost, opportunity_cost, explicit_cost, shortfall, shortfall_bps, shortfall_weight, fees,
    effective_spread_bps, effective_spread_weight, realised_spread_bps, realised_spread_weight,
    price_impact_bps, price_impact_weight, markout_100ms_bps, markout_100ms_weight, markout_1s_bps,
    markout_1s_weight, markout_5s_bps, markout_5s_weight, markout_1m_bps, markout_1m_weight,
    markout_5m_bps, markout_5m_weight, passive_rate, passive_rate_weight, child_orders, child_size,
    child_size_weight, child_fill_rate, child_fill_rate_weight, child_cancel_rate,
    child_cancel_rate_weight, child_replaces, child_rejects, child_life_ms, child_life_ms_weight, venues]
  pseudonym: [client_id, account, order_id]
  client-order-id: [client_order_id]

alerts:
  rows: own-desks
  clear: [ts, ts_ns, trading_date, alert_id, version, status, source, rule, score, desk, symbol, start_ns,
    end_ns, occurrences, measurements, rule_version, parameters, events_omitted, channel, publish_ns,
    kafka_topic, kafka_partition, kafka_offset]
  pseudonym: [owner]
  alert-summary: [summary]
  alert-counterparties: [counterparties]
  alert-reference-data: [reference_data]
  alert-events: [events]
current_alerts:
  like: alerts

case_history:
  rows: own-desks
  clear: [case_id, step, action, acted_at, acted_by, status, assignee, alert_ids, desk]
  hidden: [note, title, request_id]
cases:
  rows: own-desks
  clear: [case_id, status, assignee, alert_ids, desk, opened_at, opened_by, updated_at, updated_by,
    closed_at, steps]
  hidden: [title, close_reason]
evidence_packs:
  rows: own-desks
  clear: [pack_id, created_at, created_by, case_id, alert_ids, desk, format, bytes, sha256]
  hidden: [files]

reference_accounts:
  rows: own-desks
  clear: [trader, desk, account_type, valid_from, valid_to, load_number, loaded_at]
  pseudonym: [account, owner]
  hidden: [source_file]
accounts:
  like: reference_accounts
reference_instruments:
  rows: everyone
  clear: [symbol, aliases, isin, security_ids, currency, tick_size, multiplier, price_scale, calendar,
    valid_from, valid_to, load_number, loaded_at]
  hidden: [source_file]
instruments:
  like: reference_instruments
reference_calendars:
  rows: everyone
  clear: [calendar, zone, roll_time, open_time, close_time, half_day_close, weekend, holidays, half_days,
    valid_from, valid_to, load_number, loaded_at]
  hidden: [source_file]
calendars:
  like: reference_calendars

# Counts, by which anyone can tell whether what they read is complete.
receipts:
  rows: everyone
  clear: [trading_date, first_sequence, last_sequence, messages, stored, duplicates, session_messages,
    other_messages, dead_letters, events, flagged, missing, publish_ns, kafka_topic, kafka_partition,
    kafka_offset]
  channel: [channel]
  hidden: [input, digest]
commits:
  rows: everyone
  clear: [table_name, snapshot_id, committed_at, parent_snapshot_id, sequence_number, operation,
    added_rows, removed_rows, total_rows, added_deletes, total_deletes, offsets, missed_commits,
    table_uuid, schema_id]
  hidden: [summary]

# Unreadable bytes could be any desk's, and reasons are free text.
dead_letters:
  rows: all-desks
  clear: [trading_date, position, sequence, publish_ns, kafka_topic, kafka_partition, kafka_offset]
  channel: [channel]
  hidden: [input, reason, raw]
withdrawals:
  rows: all-desks
  clear: [withdrawal_id, step, recorded_at, withdrawn_by, channel_date, publish_ns, orders, market_data,
    dead_letters, trading_dates, tag, tagged_tables]
  channel: [channel]
  hidden: [reason, request, input]
holds:
  rows: all-desks
  clear: [entry, step, recorded_at, recorded_by, first_day, last_day, snapshots]
  pseudonym: [hold_name]
  hidden: [reason]
disposals:
  rows: all-desks
  clear: [disposal_id, step, recorded_at, disposed_by, first_kept_day, published_before_ns, rows]
  hidden: [reason, tags, split]
maintenance_runs:
  rows: all-desks
  clear: [run_id, task, day, outcome, started_at, ended_at, command, host]
  hidden: [subject, detail]

# A stored result is free-form, and may add up several desks' rows under the name of one.
query_results:
  rows: unrestricted
current_query_results:
  rows: unrestricted
change_cursors:
  rows: unrestricted
audit:
  rows: unrestricted
