-- +goose Up

-- Who follows whom. Either may be a player who is known only by their scores, so there is no foreign key.
CREATE TABLE friendships (
    user_id   text COLLATE "C" NOT NULL,
    friend_id text COLLATE "C" NOT NULL CHECK (friend_id <> user_id),
    PRIMARY KEY (user_id, friend_id)
);
CREATE INDEX friendships_by_friend ON friendships (friend_id, user_id);

-- A stamp is new with each change to a player's friends or followers. A copy without it is not believed.
CREATE TABLE friend_circles (
    user_id text COLLATE "C" NOT NULL,
    side    text NOT NULL CHECK (side IN ('friends', 'followers')),
    stamp   text NOT NULL DEFAULT gen_random_uuid()::text,
    PRIMARY KEY (user_id, side)
);
