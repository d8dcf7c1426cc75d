package io.tapelake.fix;

import java.io.IOException;
import java.util.Collection;
import java.util.Date;
import quickfix.FileStore;
import quickfix.MessageStore;
import quickfix.SessionID;

/**
 * A file store whose incoming number moves on only once Kafka has the messages before it. The
 * engine runs ahead in memory, so after a crash it asks for what Kafka lacks.
 *
 * <p>It is not {@code Closeable}, or the engine would close it before the last commit. Thread-safe.
 */
final class SessionStore implements MessageStore {
  private final FileStore file;
  private final Inbox inbox;

  SessionStore(SessionID session, FileStore file, Recorder recorder) throws IOException {
    this.file = file;
    this.inbox = new Inbox(session, recorder, this, file.getNextTargetMsgSeqNum());
  }

  Inbox inbox() {
    return inbox;
  }

  synchronized void saveNextTarget(int next) throws IOException {
    file.setNextTargetMsgSeqNum(next);
  }

  synchronized void closeFile() throws IOException {
    file.close();
  }

  // The methods that use the inbox must not hold the lock that the recorder needs in order to save.
  @Override
  public int getNextTargetMsgSeqNum() {
    return inbox.next();
  }

  @Override
  public void setNextTargetMsgSeqNum(int next) {
    inbox.passUpTo(next);
  }

  @Override
  public void incrNextTargetMsgSeqNum() {
    inbox.passOne();
  }

  @Override
  public void reset() throws IOException {
    inbox.reset(this::resetFile);
  }

  /** A Logon is never resent, and its password must not reach the disk. */
  @Override
  public synchronized boolean set(int sequence, String message) throws IOException {
    return message.contains("\00135=A\001") || file.set(sequence, message);
  }

  @Override
  public synchronized void get(int first, int last, Collection<String> messages)
      throws IOException {
    file.get(first, last, messages);
  }

  @Override
  public synchronized int getNextSenderMsgSeqNum() throws IOException {
    return file.getNextSenderMsgSeqNum();
  }

  @Override
  public synchronized void setNextSenderMsgSeqNum(int next) throws IOException {
    file.setNextSenderMsgSeqNum(next);
  }

  @Override
  public synchronized void incrNextSenderMsgSeqNum() throws IOException {
    file.incrNextSenderMsgSeqNum();
  }

  @Override
  public synchronized Date getCreationTime() throws IOException {
    return file.getCreationTime();
  }

  @Override
  public synchronized void refresh() throws IOException {
    file.refresh();
  }

  private synchronized void resetFile() throws IOException {
    file.reset();
  }
}
