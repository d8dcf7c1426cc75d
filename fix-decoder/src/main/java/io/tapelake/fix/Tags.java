package io.tapelake.fix;

/** Tag numbers. */
final class Tags {
  /** Above every tag that is named or listed here, and every secret one. */
  static final int INDEXED = 1500;

  static final int NONE = 0;
  static final int ACCOUNT = 1;
  static final int BEGIN_STRING = 8;
  static final int BODY_LENGTH = 9;
  static final int CHECKSUM = 10;
  static final int CL_ORD_ID = 11;
  static final int CUM_QTY = 14;
  static final int CURRENCY = 15;
  static final int EXEC_ID = 17;
  static final int EXEC_REF_ID = 19;
  static final int EXEC_TRANS_TYPE = 20;
  static final int SECURITY_ID_SOURCE = 22;
  static final int LAST_MKT = 30;
  static final int LAST_PX = 31;
  static final int LAST_QTY = 32;
  static final int MSG_SEQ_NUM = 34;
  static final int MSG_TYPE = 35;
  static final int ORDER_ID = 37;
  static final int ORDER_QTY = 38;
  static final int ORD_STATUS = 39;
  static final int ORD_TYPE = 40;
  static final int ORIG_CL_ORD_ID = 41;
  static final int POSS_DUP = 43;
  static final int PRICE = 44;
  static final int RULE_80A = 47;
  static final int SECURITY_ID = 48;
  static final int SENDER = 49;
  static final int SENDER_SUB = 50;
  static final int SENDING_TIME = 52;
  static final int SIDE = 54;
  static final int SYMBOL = 55;
  static final int TARGET = 56;
  static final int TARGET_SUB = 57;
  static final int TEXT = 58;
  static final int TIME_IN_FORCE = 59;
  static final int TRANSACT_TIME = 60;
  static final int SYMBOL_SUFFIX = 65;
  static final int NO_ORDERS = 73;
  static final int TRADE_DATE = 75;
  static final int EXEC_BROKER = 76;
  static final int POSS_RESEND = 97;
  static final int STOP_PX = 99;
  static final int EX_DESTINATION = 100;
  static final int CXL_REJ_REASON = 102;
  static final int ORD_REJ_REASON = 103;
  static final int SECURITY_DESC = 107;
  static final int CLIENT_ID = 109;
  static final int MAX_FLOOR = 111;
  static final int ON_BEHALF_OF = 115;
  static final int ORIG_SENDING_TIME = 122;
  static final int DELIVER_TO = 128;
  static final int EXEC_TYPE = 150;
  static final int LEAVES_QTY = 151;
  static final int SECURITY_TYPE = 167;
  static final int MATURITY_MONTH = 200;
  static final int PUT_OR_CALL = 201;
  static final int STRIKE_PRICE = 202;
  static final int MATURITY_DAY = 205;
  static final int SECURITY_EXCHANGE = 207;
  static final int XML_DATA = 213;
  static final int MESSAGE_ENCODING = 347;
  static final int ENCODED_TEXT = 355;
  static final int REF_MSG_TYPE = 372;
  static final int RESTATEMENT_REASON = 378;
  static final int BUSINESS_REJECT_REF_ID = 379;
  static final int BUSINESS_REJECT_REASON = 380;
  static final int MULTI_LEG_REPORTING_TYPE = 442;
  static final int NO_PARTIES = 453;
  static final int SECURITY_ALT_ID = 455;
  static final int SECURITY_ALT_ID_SOURCE = 456;
  static final int TRADE_REPORT_TRANS_TYPE = 487;
  static final int ORDER_CAPACITY = 528;
  static final int MATURITY_DATE = 541;
  static final int NO_SIDES = 552;
  static final int TRADE_REPORT_ID = 571;
  static final int TRADE_REPORT_REF_ID = 572;
  static final int NO_TIMESTAMPS = 768;
  static final int TIMESTAMP = 769;
  static final int TIMESTAMP_TYPE = 770;
  static final int TIMESTAMP_ORIGIN = 771;
  static final int LAST_LIQUIDITY = 851;
  static final int TRADE_REPORT_TYPE = 856;
  static final int MATCH_ID = 880;
  static final int TRADE_ID = 1003;
  static final int AGGRESSOR = 1057;
  static final int NO_ROOT_PARTIES = 1116;
  static final int APPL_VER_ID = 1128;
  static final int DEFAULT_APPL_VER_ID = 1137;
  static final int DISPLAY_QTY = 1138;
  static final int MARKET_ID = 1301;
  static final int SIDE_EXEC_ID = 1427;

  private Tags() {}

  /** For a data field, which may hold SOH, the tag that gives its length. Otherwise NONE. */
  static int lengthOf(int tag) {
    return switch (tag) {
      case 89 -> 93;
      case 91, 96, 213, 349, 351, 353, 355, 357, 359, 361, 363, 365, 446, 619, 622 -> tag - 1;
      case 1185, 1278, 1281, 1283, 1398, 1402, 1404, 1469 -> tag - 1;
      default -> NONE;
    };
  }

  /** Whether a resend may give the field another value than its original did. */
  static boolean isTransport(int tag) {
    return switch (tag) {
      case 8, 9, 10, 34, 43, 52, 89, 93, 97, 122, 369, 370, 627, 628, 629, 630, 1128 -> true;
      default -> false;
    };
  }
}
